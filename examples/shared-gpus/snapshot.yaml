# Two GPU nodes: one offers its cards' memory as one sum, and the other is time-sliced.
apiVersion: v1
kind: Namespace
metadata: {name: ml}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: ml}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: serving}
value: 1000
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: gpus, namespace: ml}
spec:
  hard: {requests.nvidia.com/gpu: "4", requests.example.com/gpu-memory: "32768"}
---
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels:
    eks.amazonaws.com/nodegroup: pooled
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: t4-1
    kubernetes.io/os: linux
    nvidia.com/gpu.count: "2"
    nvidia.com/gpu.memory: "16384"
    nvidia.com/gpu.product: Tesla-T4
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110", example.com/gpu-memory: "32768"}
---
apiVersion: v1
kind: Node
metadata:
  name: a10-1
  labels:
    eks.amazonaws.com/nodegroup: sliced
    kubernetes.io/arch: amd64
    kubernetes.io/hostname: a10-1
    kubernetes.io/os: linux
    nvidia.com/gpu.count: "1"
    nvidia.com/gpu.memory: "24576"
    nvidia.com/gpu.product: NVIDIA-A10-SHARED
    nvidia.com/gpu.replicas: "4"
    nvidia.com/gpu.sharing-strategy: time-slicing
spec:
  taints: [{key: nvidia.com/gpu, effect: NoSchedule}]
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110", nvidia.com/gpu: "4"}
---
apiVersion: v1
kind: Pod
metadata:
  name: chat-0
  namespace: ml
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: chat, uid: chat, controller: true}]
spec:
  nodeName: a10-1
  priorityClassName: serving
  priority: 1000
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  containers:
  - name: server
    image: vllm/vllm-openai:v0.11.0
    args: [--model, /models/chat, --gpu-memory-utilization, "0.5"]
    resources: {limits: {nvidia.com/gpu: "1"}}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: tune-x7k2p
  namespace: ml
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: tune, uid: tune, controller: true}]
spec:
  nodeName: a10-1
  restartPolicy: Never
  tolerations: [{key: nvidia.com/gpu, operator: Exists}]
  containers:
  - name: trainer
    image: registry.example/tune:1.0
    resources: {limits: {nvidia.com/gpu: "1"}}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}

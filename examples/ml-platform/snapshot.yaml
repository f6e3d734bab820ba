# A cluster whose one Karpenter pool has no instance type with a GPU.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
      - {key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}
      - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
  limits:
    cpu: '64'
---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: default
status:
  subnets: [{zone: us-east-1a}, {zone: us-east-1b}]
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-1
  labels:
    kubernetes.io/hostname: cpu-1
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m5.large
    topology.kubernetes.io/zone: us-east-1a
    karpenter.sh/nodepool: general
    karpenter.sh/capacity-type: on-demand
    karpenter.k8s.aws/instance-category: m
    karpenter.k8s.aws/instance-family: m5
status:
  capacity: {cpu: '2', memory: 7577Mi, pods: '29'}
  allocatable: {cpu: 1930m, memory: 6903Mi, pods: '29'}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-2
  labels:
    kubernetes.io/hostname: cpu-2
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m5.large
    topology.kubernetes.io/zone: us-east-1b
    karpenter.sh/nodepool: general
    karpenter.sh/capacity-type: on-demand
    karpenter.k8s.aws/instance-category: m
    karpenter.k8s.aws/instance-family: m5
status:
  capacity: {cpu: '2', memory: 7577Mi, pods: '29'}
  allocatable: {cpu: 1930m, memory: 6903Mi, pods: '29'}
---
apiVersion: v1
kind: Node
metadata:
  name: cpu-3
  labels:
    kubernetes.io/hostname: cpu-3
    kubernetes.io/arch: amd64
    kubernetes.io/os: linux
    node.kubernetes.io/instance-type: m5.large
    topology.kubernetes.io/zone: us-east-1a
    karpenter.sh/nodepool: general
    karpenter.sh/capacity-type: on-demand
    karpenter.k8s.aws/instance-category: m
    karpenter.k8s.aws/instance-family: m5
status:
  capacity: {cpu: '2', memory: 7577Mi, pods: '29'}
  allocatable: {cpu: 1930m, memory: 6903Mi, pods: '29'}
---
apiVersion: v1
kind: Namespace
metadata:
  name: ml
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  namespace: ml
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: system-cluster-critical
value: 2000000000

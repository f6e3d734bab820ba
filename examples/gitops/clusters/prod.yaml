# Written by hand, to keep the example small. For a real cluster: podfit snapshot clusters/prod.json
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: ml}}
  - {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: ml}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-node-critical}, value: 2000001000}
  - apiVersion: v1
    kind: Node
    metadata:
      name: prod-1
      labels: {kubernetes.io/hostname: prod-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: prod-2
      labels: {kubernetes.io/hostname: prod-2, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
    status: {allocatable: {cpu: "4", memory: 16Gi, pods: "110"}}

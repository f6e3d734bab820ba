# A small shop in two zones. Somebody has scaled search to four replicas, and the fourth is Pending.
# Written by hand, with anchors to keep it short. For a real cluster: podfit snapshot snapshot.json
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-node-critical}, value: 2000001000}

- &node
  apiVersion: v1
  kind: Node
  metadata:
    name: node-1
    labels:
      kubernetes.io/hostname: node-1
      kops.k8s.io/instancegroup: general
      topology.kubernetes.io/zone: zone-a
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
  status:
    allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
    conditions: [{type: Ready, status: "True"}]
- <<: *node
  metadata:
    name: node-2
    labels:
      kubernetes.io/hostname: node-2
      kops.k8s.io/instancegroup: general
      topology.kubernetes.io/zone: zone-a
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
- <<: *node
  metadata:
    name: node-3
    labels:
      kubernetes.io/hostname: node-3
      kops.k8s.io/instancegroup: general
      topology.kubernetes.io/zone: zone-b
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
- <<: *node
  metadata:
    name: node-4
    labels:
      kubernetes.io/hostname: node-4
      kops.k8s.io/instancegroup: batch
      topology.kubernetes.io/zone: zone-b
      kubernetes.io/os: linux
      kubernetes.io/arch: amd64
  spec:
    taints: [{key: dedicated, value: batch, effect: NoSchedule}]

- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: web}
  spec:
    replicas: 4
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec: &web
        containers:
        - name: web
          image: registry.example/web:1.0
          resources: {requests: {cpu: "1", memory: 1Gi}, limits: {memory: 2Gi}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-7d9c
    namespace: shop
    uid: web-7d9c
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
  spec:
    replicas: 4
    selector: {matchLabels: &web-labels {app: web, pod-template-hash: 7d9c}}
    template: {metadata: {labels: *web-labels}, spec: *web}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: &web-pod
    name: web-7d9c-b2x4k
    namespace: shop
    labels: *web-labels
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7d9c, uid: web-7d9c, controller: true}]
  spec: {<<: *web, nodeName: node-1}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {<<: *pod, metadata: {<<: *web-pod, name: web-7d9c-f8m5q}, spec: {<<: *web, nodeName: node-2}}
- {<<: *pod, metadata: {<<: *web-pod, name: web-7d9c-n6t9w}, spec: {<<: *web, nodeName: node-3}}
- {<<: *pod, metadata: {<<: *web-pod, name: web-7d9c-r4v7z}, spec: {<<: *web, nodeName: node-3}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: web
    namespace: shop
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"minAvailable":4,"selector":{"matchLabels":{"app":"web"}}}}'
  spec: {minAvailable: 4, selector: {matchLabels: {app: web}}}

- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: search
    namespace: shop
    uid: search
    managedFields:
    - {manager: kubectl-edit, operation: Update, time: "2026-01-31T09:30:00Z", apiVersion: apps/v1,
       fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}}}}
  spec:
    replicas: 4
    selector: {matchLabels: {app: search}}
    template:
      metadata: {labels: {app: search}}
      spec: &search
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: search}}, topologyKey: kubernetes.io/hostname}
        containers:
        - name: search
          image: registry.example/search:1.0
          resources: {requests: {cpu: 1200m, memory: 4Gi}, limits: {memory: 6Gi}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: search-5f6b
    namespace: shop
    uid: search-5f6b
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: search, uid: search, controller: true}]
  spec:
    replicas: 4
    selector: {matchLabels: &search-labels {app: search, pod-template-hash: 5f6b}}
    template: {metadata: {labels: *search-labels}, spec: *search}
- <<: *pod
  metadata: &search-pod
    name: search-5f6b-c7j2p
    namespace: shop
    labels: *search-labels
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: search-5f6b, uid: search-5f6b, controller: true}]
  spec: {<<: *search, nodeName: node-1}
- {<<: *pod, metadata: {<<: *search-pod, name: search-5f6b-h9d4s}, spec: {<<: *search, nodeName: node-2}}
- {<<: *pod, metadata: {<<: *search-pod, name: search-5f6b-l5g8x}, spec: {<<: *search, nodeName: node-3}}
- <<: *pod
  metadata: {<<: *search-pod, name: search-5f6b-w2k6m}
  spec: *search
  status:
    phase: Pending
    conditions:
    - type: PodScheduled
      status: "False"
      reason: Unschedulable
      message: "0/4 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s), 2 node(s) didn't match
        pod anti-affinity rules."

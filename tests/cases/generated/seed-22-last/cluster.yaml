apiVersion: v1
kind: Namespace
metadata:
  name: plain
  labels:
    team: web
---
apiVersion: v1
kind: Namespace
metadata:
  name: limited
  labels:
    team: ml
---
apiVersion: v1
kind: Namespace
metadata:
  name: quota
  labels:
    team: ml
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    team: web
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant
  labels:
    team: ml
---
apiVersion: v1
kind: Namespace
metadata:
  name: apps
  labels:
    team: ml
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: scavenger
value: -5
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: low
value: 10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: mid
value: 100
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: high
value: 1000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: polite
value: 500
preemptionPolicy: Never
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: usual
value: 5
globalDefault: true
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: sandbox
overhead:
  podFixed:
    cpu: 250m
    memory: 120Mi
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: pinned
handler: pinned
scheduling:
  nodeSelector:
    disk: ssd
  tolerations:
  - key: dedicated
    operator: Exists
---
apiVersion: v1
kind: Node
metadata:
  name: node-0
  labels:
    kubernetes.io/hostname: node-0
    generation: '2'
    pool: main
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 3920m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
    generation: '5'
    pool: main
    topology.kubernetes.io/zone: c
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 7910m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '4'
    example.com/slot: '1'
  allocatable:
    cpu: 7910m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '4'
    example.com/slot: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
    generation: '5'
    pool: main
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoSchedule
  - key: dedicated
    value: ml
    effect: NoSchedule
status:
  capacity:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    kubernetes.io/hostname: node-3
    generation: '4'
    pool: spare
    topology.kubernetes.io/zone: c
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 1930m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '4'
  allocatable:
    cpu: 1930m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '4'
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-1
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-1
    topologyKeys: []
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-2
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-2
    topologyKeys: []
    allocatable:
      count: 1
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-3
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-3
    topologyKeys: []
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-0
  labels:
    topology.kubernetes.io/zone: c__a
spec:
  capacity:
    storage: 101Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-0
          - node-3
  claimRef:
    namespace: plain
    name: data-0
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-0
  namespace: plain
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: data-0
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-1
spec:
  capacity:
    storage: 102Gi
  accessModes:
  - ReadWriteMany
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-1
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - b
          - a
  claimRef:
    namespace: plain
    name: data-1
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-1
  namespace: plain
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: data-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-2
  labels:
    failure-domain.beta.kubernetes.io/zone: c__b
spec:
  capacity:
    storage: 103Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-2
  claimRef:
    namespace: plain
    name: data-2
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-2
  namespace: plain
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: data-2
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-3
spec:
  capacity:
    storage: 104Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-3
  claimRef:
    namespace: plain
    name: data-3
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-3
  namespace: plain
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: data-3
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-4
spec:
  capacity:
    storage: 105Gi
  accessModes:
  - ReadWriteMany
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-4
  claimRef:
    namespace: plain
    name: data-4
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-4
  namespace: plain
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: data-4
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-5
spec:
  capacity:
    storage: 106Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-5
  claimRef:
    namespace: plain
    name: data-5
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-5
  namespace: plain
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: ''
  volumeName: data-5
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: unbound
  namespace: plain
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 900Gi
  storageClassName: ''
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: robot
  namespace: plain
---
apiVersion: v1
kind: Service
metadata:
  name: api
  namespace: plain
spec:
  selector:
    app: api
  ports:
  - port: 80
---
apiVersion: v1
kind: Pod
metadata:
  name: old-0
  namespace: plain
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests:
        cpu: '0.25'
      limits:
        cpu: 500m
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - web
            - api
        topologyKey: kubernetes.io/hostname
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-5
    persistentVolumeClaim:
      claimName: data-5
---
apiVersion: v1
kind: Pod
metadata:
  name: old-1
  namespace: quota
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        cpu: '0.25'
        memory: 512Mi
      limits:
        memory: 512Mi
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
  namespace: secure
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: 50m
        memory: 64Mi
      limits:
        cpu: 50m
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 65
        preference:
          matchExpressions:
          - key: disk
            operator: Exists
          - key: generation
            operator: Gt
            values:
            - '4'
      - weight: 42
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-0
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-3
  namespace: plain
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        memory: 1Gi
      limits:
        cpu: 500m
        memory: 1.5Gi
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - a
          - key: generation
            operator: Lt
            values:
            - '3'
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-3
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
  namespace: plain
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        memory: 64Mi
      limits:
        cpu: 100m
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 21
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: topology.kubernetes.io/zone
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
  namespace: plain
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: 100m
        memory: 64Mi
      limits:
        cpu: '0.25'
        memory: 512Mi
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
  namespace: plain
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        memory: 200M
      limits:
        memory: 1Gi
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 57
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - cache
          topologyKey: kubernetes.io/hostname
          namespaceSelector: {}
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
  namespace: secure
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: 100m
        memory: 64Mi
      limits:
        memory: 512Mi
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-8
  namespace: quota
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: 100m
      limits:
        cpu: '0.25'
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 80
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - b
            - a
      - weight: 60
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-1
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '3'
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-9
  namespace: secure
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: '0.25'
        memory: 200M
      limits:
        memory: 200M
    ports:
    - containerPort: 80
      hostPort: 8080
      hostIP: 0.0.0.0
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
  namespace: plain
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: 50m
      limits:
        cpu: '0.25'
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: inline
    iscsi:
      targetPortal: 192.0.2.9:3260
      iqn: iqn.2001-04.com.example:one
      lun: 0
      readOnly: true
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
  namespace: plain
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: '0.25'
        memory: 200M
      limits:
        memory: 200M
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 87
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: web
          topologyKey: topology.kubernetes.io/zone
          mismatchLabelKeys:
          - version
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 82
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - b
            - a
          - key: generation
            operator: Gt
            values:
            - '4'
      - weight: 8
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '3'
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - c
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-3
    persistentVolumeClaim:
      claimName: data-3
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
---
apiVersion: v1
kind: LimitRange
metadata:
  name: limits
  namespace: limited
spec:
  limits:
  - type: Container
    defaultRequest:
      cpu: 200m
      memory: 256Mi
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: quota
  namespace: quota
spec:
  hard:
    requests.cpu: '3'
    memory: 6Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: limits
  namespace: quota
spec:
  limits:
  - type: Container
    default:
      cpu: '2'
      memory: 4Gi
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/enforce-version: v1.0
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: disk.example.com
volumeBindingMode: Immediate

apiVersion: v1
kind: Namespace
metadata:
  name: plain
  labels:
    team: ml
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
    team: web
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
    team: web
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
    generation: '5'
    pool: main
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '4'
    example.com/slot: '3'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '4'
    example.com/slot: '3'
    hugepages-2Mi: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
    generation: '3'
    pool: main
    topology.kubernetes.io/zone: a
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '110'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 3920m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '110'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - cache:latest
    sizeBytes: 600000000
  - names:
    - app:2
    sizeBytes: 1200000000
  - names:
    - side:1
    sizeBytes: 40000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
    generation: '6'
    pool: spare
    topology.kubernetes.io/zone: c
spec:
  unschedulable: true
  taints:
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoExecute
  - key: dedicated
    value: db
    effect: NoExecute
status:
  capacity:
    cpu: 1930m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '3'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 1930m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '3'
    hugepages-2Mi: 2Gi
  images:
  - names:
    - api:1
    sizeBytes: 300000000
  - names:
    - web:1
    sizeBytes: 900000000
  - names:
    - app:2
    sizeBytes: 1200000000
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-0
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-0
    topologyKeys:
    - kubernetes.io/hostname
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-1
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-1
    topologyKeys:
    - kubernetes.io/hostname
    allocatable:
      count: 2
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-2
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-2
    topologyKeys:
    - kubernetes.io/hostname
    allocatable:
      count: 2
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-0
spec:
  capacity:
    storage: 101Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-0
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
  labels:
    topology.kubernetes.io/zone: b
spec:
  capacity:
    storage: 102Gi
  accessModes:
  - ReadWriteOncePod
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
          - c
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
  - ReadWriteOncePod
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
spec:
  capacity:
    storage: 103Gi
  accessModes:
  - ReadWriteMany
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-2
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-2
          - node-0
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
  - ReadWriteMany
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
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - b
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
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-4
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - c
          - b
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
  - ReadWriteOnce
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
  name: db
  namespace: tenant
spec:
  selector:
    app: db
  ports:
  - port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: cache
  namespace: tenant
spec:
  selector:
    app: cache
  ports:
  - port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: api
  namespace: tenant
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
      limits: {}
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-1
  namespace: plain
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        cpu: '0.25'
        memory: 64Mi
      limits:
        memory: 64Mi
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
  - name: data-4
    persistentVolumeClaim:
      claimName: data-4
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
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
        cpu: 100m
        memory: 1Gi
      limits:
        cpu: 500m
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-3
  namespace: limited
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: 500m
        memory: 1Gi
      limits:
        cpu: 500m
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 29
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - web
          topologyKey: kubernetes.io/hostname
          namespaceSelector: {}
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
  namespace: limited
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        memory: 512Mi
      limits:
        memory: 1.5Gi
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: web
        topologyKey: kubernetes.io/hostname
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
  namespace: plain
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        cpu: 50m
      limits:
        cpu: 50m
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - c
          - key: generation
            operator: Lt
            values:
            - '4'
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-0
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - b
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
  - name: data-2
    persistentVolumeClaim:
      claimName: data-2
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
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
        cpu: 100m
        memory: 1Gi
      limits:
        memory: 2e9
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: generation
            operator: Lt
            values:
            - '2'
          - key: disk
            operator: Exists
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - b
            - c
          - key: generation
            operator: Lt
            values:
            - '3'
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-2
    persistentVolumeClaim:
      claimName: data-2
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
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
        memory: 1Gi
      limits: {}
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-3
    persistentVolumeClaim:
      claimName: data-3
---
apiVersion: v1
kind: Pod
metadata:
  name: old-8
  namespace: plain
  labels:
    app: api
    version: v1
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: '0.25'
        memory: 64Mi
      limits:
        cpu: '0.25'
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: LimitRange
metadata:
  name: limits
  namespace: limited
spec:
  limits:
  - type: Container
    min:
      memory: 100Mi
    default:
      cpu: 500m
      memory: 1Gi
    maxLimitRequestRatio:
      cpu: '10'
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: quota
  namespace: quota
spec:
  hard:
    limits.cpu: '5'
  scopeSelector:
    matchExpressions:
    - scopeName: NotTerminating
      operator: Exists
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.0
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant
---
apiVersion: v1
kind: Namespace
metadata:
  name: apps
  annotations:
    scheduler.alpha.kubernetes.io/node-selector: disk=hdd
---
apiVersion: v1
kind: Pod
metadata:
  name: filler-0
  namespace: apps
  labels:
    app: filler
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: filler-1
  namespace: apps
  labels:
    app: filler
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: filler-2
  namespace: apps
  labels:
    app: filler
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: filler-3
  namespace: apps
  labels:
    app: filler
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: filler-4
  namespace: apps
  labels:
    app: filler
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: batch-0
  namespace: apps
  labels:
    app: batch
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: v1
kind: Pod
metadata:
  name: nominee
  namespace: apps
  labels:
    app: nominee
  annotations:
    referee/stage: kubelets-held
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1200m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: high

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
    team: web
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
    team: ml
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
    team: web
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
    generation: '1'
    pool: main
    topology.kubernetes.io/zone: b
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    example.com/slot: '3'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 3920m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    example.com/slot: '3'
    hugepages-2Mi: 512Mi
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
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '4'
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '4'
  images:
  - names:
    - cache:latest
    sizeBytes: 600000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
    generation: '5'
    pool: spare
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: ml
    effect: PreferNoSchedule
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoExecute
status:
  capacity:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '4'
    example.com/slot: '3'
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '4'
    example.com/slot: '3'
  images:
  - names:
    - app:2
    sizeBytes: 1200000000
  - names:
    - web:1
    sizeBytes: 900000000
  - names:
    - side:1
    sizeBytes: 40000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    kubernetes.io/hostname: node-3
    generation: '2'
    pool: spare
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: db
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '4'
    nvidia.com/gpu: '1'
  allocatable:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '4'
    nvidia.com/gpu: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels:
    kubernetes.io/hostname: node-4
    generation: '3'
    pool: spare
    topology.kubernetes.io/zone: c
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: ml
    effect: NoExecute
  - key: spot
    value: ''
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
    hugepages-2Mi: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels:
    kubernetes.io/hostname: node-5
    generation: '3'
    pool: spare
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: true
status:
  capacity:
    cpu: 1930m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 1930m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    hugepages-2Mi: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: node-6
  labels:
    kubernetes.io/hostname: node-6
    generation: '1'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: ssd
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
    cpu: 1930m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '4'
  allocatable:
    cpu: 1930m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '4'
  images:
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
    - topology.kubernetes.io/zone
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
    - topology.kubernetes.io/zone
    allocatable:
      count: 3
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
    allocatable:
      count: 3
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-5
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-5
    topologyKeys:
    - topology.kubernetes.io/zone
    allocatable:
      count: 2
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-6
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-6
    topologyKeys:
    - topology.kubernetes.io/zone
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
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-1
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
spec:
  capacity:
    storage: 103Gi
  accessModes:
  - ReadWriteOncePod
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
  - ReadWriteOncePod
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
  - ReadWriteMany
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
          - a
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
  - ReadWriteMany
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
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-5
          - node-2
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
  - ReadWriteOncePod
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-5
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-6
          - node-1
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
  - ReadWriteOncePod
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
  namespace: plain
spec:
  selector:
    app: db
  ports:
  - port: 80
---
apiVersion: v1
kind: Pod
metadata:
  name: old-0
  namespace: plain
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: '0.25'
        memory: 512Mi
      limits:
        cpu: '0.25'
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-4
    persistentVolumeClaim:
      claimName: data-4
---
apiVersion: v1
kind: Pod
metadata:
  name: old-1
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
        cpu: 50m
        memory: 512Mi
      limits:
        cpu: 100m
        memory: 512Mi
    ports:
    - containerPort: 80
      hostPort: 8080
      hostIP: 192.0.2.2
  nodeName: node-6
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
  namespace: limited
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests: {}
      limits: {}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - db
            - cache
        topologyKey: kubernetes.io/hostname
  nodeName: node-4
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-3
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
        cpu: 500m
        memory: 200M
      limits:
        cpu: '1'
        memory: 512Mi
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 23
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: cache
          topologyKey: kubernetes.io/hostname
  nodeName: node-6
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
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
        cpu: 100m
        memory: 1Gi
      limits:
        cpu: 100m
        memory: 2e9
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '5'
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 42
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
      - weight: 32
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-5
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
  namespace: plain
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        memory: 64Mi
      limits: {}
  nodeName: node-0
  priorityClassName: mid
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
  name: old-6
  namespace: quota
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: 50m
      limits:
        cpu: '0.25'
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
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
        memory: 64Mi
      limits:
        cpu: 500m
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-8
  namespace: plain
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: 500m
        memory: 200M
      limits:
        memory: 1Gi
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
  - name: data-3
    persistentVolumeClaim:
      claimName: data-3
  - name: data-5
    persistentVolumeClaim:
      claimName: data-5
---
apiVersion: v1
kind: Pod
metadata:
  name: old-9
  namespace: secure
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        memory: 1Gi
      limits: {}
  nodeName: node-5
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
  namespace: secure
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: 100m
      limits: {}
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
  namespace: limited
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        memory: 200M
      limits: {}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: web
        topologyKey: kubernetes.io/hostname
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - db
            - api
        topologyKey: kubernetes.io/hostname
        namespaceSelector:
          matchLabels:
            team: ml
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-12
  namespace: plain
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests: {}
      limits:
        cpu: 500m
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - cache
            - api
        topologyKey: topology.kubernetes.io/zone
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: kubernetes.io/hostname
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - api
            - web
        topologyKey: kubernetes.io/hostname
        namespaceSelector: {}
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 54
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
      - weight: 3
        preference:
          matchExpressions:
          - key: disk
            operator: Exists
  nodeName: node-4
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-13
  namespace: plain
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: '0.25'
        memory: 512Mi
      limits:
        memory: 512Mi
    ports:
    - containerPort: 80
      hostPort: 9090
      hostIP: 192.0.2.2
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-14
  namespace: tenant
  labels:
    app: api
    version: v1
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: 500m
      limits:
        cpu: 500m
    ports:
    - containerPort: 80
      hostPort: 8080
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-15
  namespace: limited
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: 500m
        memory: 200M
      limits:
        cpu: 500m
  nodeName: node-1
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-16
  namespace: plain
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        memory: 512Mi
      limits: {}
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-17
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
        cpu: 50m
      limits:
        cpu: 100m
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-18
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
        memory: 64Mi
      limits:
        memory: 512Mi
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - cache
        topologyKey: topology.kubernetes.io/zone
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-19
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
        cpu: '0.25'
        memory: 512Mi
      limits:
        memory: 1Gi
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node-1
        - matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - c
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-20
  namespace: quota
  labels:
    app: api
    version: v1
spec:
  containers:
  - name: main
    image: api
    resources:
      requests:
        cpu: 100m
        memory: 512Mi
      limits:
        cpu: 500m
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: db
        topologyKey: topology.kubernetes.io/zone
        namespaceSelector:
          matchLabels:
            team: ml
  nodeName: node-5
  priorityClassName: mid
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
    max:
      ephemeral-storage: 5Gi
    maxLimitRequestRatio:
      cpu: '10'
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
    pods: '2'
    hugepages-2Mi: 256Mi
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.18
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: subject
  namespace: apps
spec:
  template:
    metadata:
      labels:
        app: subject
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 3450m
            memory: 128Mi
      nodeSelector:
        pool: main
      tolerations:
      - operator: Exists
  selector:
    matchLabels:
      app: subject
  replicas: 2
  strategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
---
apiVersion: v1
kind: Pod
metadata:
  name: rival-0
  namespace: apps
  labels:
    app: rival-0
  annotations:
    referee/stage: after-rest
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 3450m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: polite

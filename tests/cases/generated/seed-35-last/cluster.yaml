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
    generation: '3'
    pool: main
    topology.kubernetes.io/zone: a
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '4'
  allocatable:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '4'
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
    generation: '1'
    pool: main
    topology.kubernetes.io/zone: b
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 15Gi
    ephemeral-storage: 50Gi
    pods: '110'
    example.com/slot: '3'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 3920m
    memory: 15Gi
    ephemeral-storage: 50Gi
    pods: '110'
    example.com/slot: '3'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - api:1
    sizeBytes: 300000000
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
    generation: '1'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '110'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '110'
    hugepages-2Mi: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    kubernetes.io/hostname: node-3
    generation: '1'
    pool: spare
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: true
status:
  capacity:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '17'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '17'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - app:2
    sizeBytes: 1200000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels:
    kubernetes.io/hostname: node-4
    generation: '4'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 7910m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '17'
  allocatable:
    cpu: 7910m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '17'
  images:
  - names:
    - db:1
    sizeBytes: 2400000000
  - names:
    - cache:latest
    sizeBytes: 600000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels:
    kubernetes.io/hostname: node-5
    generation: '6'
    pool: main
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 1930m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '4'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 1930m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '4'
    hugepages-2Mi: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: node-6
  labels:
    kubernetes.io/hostname: node-6
    generation: '1'
    pool: main
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '4'
    example.com/slot: '1'
  allocatable:
    cpu: 3920m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '4'
    example.com/slot: '1'
  images:
  - names:
    - side:1
    sizeBytes: 40000000
  - names:
    - api:1
    sizeBytes: 300000000
  - names:
    - cache:latest
    sizeBytes: 600000000
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-0
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-0
    topologyKeys: []
    allocatable:
      count: 1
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
    allocatable:
      count: 3
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-4
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-4
    topologyKeys: []
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-5
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-5
    topologyKeys: []
    allocatable:
      count: 3
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-6
spec:
  drivers:
  - name: disk.example.com
    nodeID: node-6
    topologyKeys: []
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
  - ReadWriteOnce
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-2
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - c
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
  - ReadWriteOncePod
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
          - a
          - c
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
  - ReadWriteOncePod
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
  labels:
    failure-domain.beta.kubernetes.io/zone: b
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
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - a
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
  name: web
  namespace: plain
spec:
  selector:
    app: web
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
kind: Service
metadata:
  name: canary
  namespace: plain
spec:
  selector:
    version: v2
  ports:
  - port: 80
---
apiVersion: v1
kind: Pod
metadata:
  name: old-0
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
        memory: 1Gi
      limits:
        cpu: '0.25'
        memory: 1.5Gi
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-1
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
        memory: 1Gi
      limits: {}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 88
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: kubernetes.io/hostname
  nodeName: node-1
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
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
        memory: 512Mi
      limits:
        cpu: 50m
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 60
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - cache
          topologyKey: kubernetes.io/hostname
          namespaces:
          - quota
          - plain
          matchLabelKeys:
          - version
  nodeName: node-6
  priorityClassName: low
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
        memory: 200M
      limits:
        cpu: 50m
  nodeName: node-4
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
  name: old-4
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
        cpu: '0.25'
        memory: 512Mi
      limits:
        cpu: '0.25'
        memory: 1.5Gi
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
  namespace: limited
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        memory: 1Gi
      limits:
        memory: 2e9
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
  namespace: tenant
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
        memory: 64Mi
      limits:
        memory: 200M
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
  namespace: tenant
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        cpu: 500m
      limits:
        cpu: 1500m
        memory: 2e9
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-8
  namespace: plain
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests:
        cpu: 500m
        memory: 512Mi
      limits: {}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - api
            - db
        topologyKey: kubernetes.io/hostname
        namespaces:
        - quota
        - tenant
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 49
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: web
          topologyKey: topology.kubernetes.io/zone
          namespaceSelector: {}
  nodeName: node-1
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
  name: old-9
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
        cpu: 100m
        memory: 1Gi
      limits: {}
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
  namespace: limited
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        cpu: 50m
        memory: 1Gi
      limits:
        cpu: 50m
    ports:
    - containerPort: 80
      hostPort: 8080
      hostIP: 192.0.2.1
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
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
        cpu: 100m
        memory: 512Mi
      limits:
        memory: 1.5Gi
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: web
        topologyKey: kubernetes.io/hostname
        namespaceSelector: {}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: topology.kubernetes.io/zone
      - labelSelector:
          matchLabels:
            app: web
        topologyKey: kubernetes.io/hostname
  nodeName: node-4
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
  name: old-12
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
        memory: 64Mi
      limits:
        cpu: 500m
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: db
        topologyKey: kubernetes.io/hostname
        namespaces:
        - limited
        matchLabelKeys:
        - version
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-13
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
        cpu: 500m
        memory: 64Mi
      limits: {}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: kubernetes.io/hostname
        namespaceSelector:
          matchLabels:
            team: ml
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: Exists
        - matchExpressions:
          - key: generation
            operator: Lt
            values:
            - '3'
          - key: disk
            operator: Exists
  nodeName: node-4
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-14
  namespace: secure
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
      limits:
        cpu: 100m
    ports:
    - containerPort: 80
      hostPort: 9090
      hostIP: 192.0.2.1
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-15
  namespace: quota
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: 500m
        memory: 64Mi
      limits:
        cpu: 1500m
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-16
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
        memory: 64Mi
      limits:
        memory: 512Mi
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-17
  namespace: tenant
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
        memory: 1.5Gi
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-18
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
        cpu: 100m
        memory: 64Mi
      limits:
        cpu: '0.25'
        memory: 512Mi
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: inline
    iscsi:
      targetPortal: 192.0.2.9:3260
      iqn: iqn.2001-04.com.example:one
      lun: 0
      readOnly: false
---
apiVersion: v1
kind: Pod
metadata:
  name: old-19
  namespace: tenant
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        cpu: 500m
        memory: 1Gi
      limits:
        memory: 2e9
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
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: 100m
        memory: 1Gi
      limits:
        cpu: 100m
        memory: 1.5Gi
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
    max:
      ephemeral-storage: 5Gi
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: quota
  namespace: quota
spec:
  hard:
    limits.memory: 9Gi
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
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: apps/v1
kind: DaemonSet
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
            cpu: 732m
            memory: 128Mi
  selector:
    matchLabels:
      app: subject
  updateStrategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0

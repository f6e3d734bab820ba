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
    generation: '3'
    pool: main
    topology.kubernetes.io/zone: c
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '17'
    example.com/slot: '1'
  allocatable:
    cpu: 3920m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '17'
    example.com/slot: '1'
  images:
  - names:
    - side:1
    sizeBytes: 40000000
  - names:
    - web:1
    sizeBytes: 900000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
    generation: '2'
    pool: main
    topology.kubernetes.io/zone: c
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
  allocatable:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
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
    pool: main
    topology.kubernetes.io/zone: c
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '17'
    example.com/slot: '1'
  allocatable:
    cpu: 4000m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '17'
    example.com/slot: '1'
  images:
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
    generation: '6'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoSchedule
status:
  capacity:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '1'
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '1'
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels:
    kubernetes.io/hostname: node-4
    generation: '6'
    pool: spare
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoSchedule
  - key: dedicated
    value: db
    effect: PreferNoSchedule
status:
  capacity:
    cpu: 3920m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
  allocatable:
    cpu: 3920m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
  images:
  - names:
    - side:1
    sizeBytes: 40000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels:
    kubernetes.io/hostname: node-5
    generation: '3'
    pool: spare
    disk: ssd
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: db
    effect: NoSchedule
  - key: spot
    value: ''
    effect: NoSchedule
status:
  capacity:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 50Gi
    pods: '110'
  images:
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
  name: node-6
  labels:
    kubernetes.io/hostname: node-6
    generation: '6'
    pool: spare
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoExecute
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
    - app:2
    sizeBytes: 1200000000
  - names:
    - db:1
    sizeBytes: 2400000000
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
    topologyKeys:
    - topology.kubernetes.io/zone
    allocatable:
      count: 2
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
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-0
spec:
  capacity:
    storage: 101Gi
  accessModes:
  - ReadWriteMany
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
  - ReadWriteMany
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
    topology.kubernetes.io/zone: a__b
spec:
  capacity:
    storage: 102Gi
  accessModes:
  - ReadWriteOncePod
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-1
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
          - node-4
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
  labels:
    failure-domain.beta.kubernetes.io/zone: a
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
          - a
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
          - c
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
kind: Service
metadata:
  name: web
  namespace: tenant
spec:
  selector:
    app: web
  ports:
  - port: 80
---
apiVersion: v1
kind: Pod
metadata:
  name: old-0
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
        cpu: 500m
        memory: 1Gi
      limits: {}
  nodeName: node-1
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
  namespace: tenant
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: 100m
      limits:
        memory: 512Mi
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 91
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - db
              - api
          topologyKey: kubernetes.io/hostname
          namespaceSelector: {}
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
  namespace: plain
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests: {}
      limits:
        cpu: 500m
  nodeName: node-5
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
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
  nodeName: node-4
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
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
        memory: 200M
      limits:
        cpu: '0.25'
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - api
        topologyKey: topology.kubernetes.io/zone
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-3
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-2
  nodeName: node-5
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
  namespace: limited
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: '0.25'
        memory: 1Gi
      limits: {}
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
  namespace: quota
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
        memory: 512Mi
      limits: {}
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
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
        memory: 512Mi
      limits:
        memory: 1.5Gi
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - cache
        topologyKey: topology.kubernetes.io/zone
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: generation
            operator: Gt
            values:
            - '3'
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-4
  nodeName: node-5
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-8
  namespace: tenant
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        cpu: '0.25'
        memory: 200M
      limits:
        memory: 512Mi
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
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
    image: web
    resources:
      requests:
        cpu: '0.25'
        memory: 512Mi
      limits:
        cpu: '0.25'
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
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
        memory: 512Mi
      limits:
        cpu: 1500m
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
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
      limits:
        memory: 512Mi
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-12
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
        memory: 1Gi
      limits:
        cpu: 500m
    ports:
    - containerPort: 80
      hostPort: 8080
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-13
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
        memory: 512Mi
      limits:
        cpu: 1500m
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: kubernetes.io/hostname
        matchLabelKeys:
        - version
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-14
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
        cpu: 100m
        memory: 64Mi
      limits:
        cpu: 500m
  nodeName: node-2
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
  name: old-15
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
        cpu: 100m
        memory: 1Gi
      limits: {}
  nodeName: node-4
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
---
apiVersion: v1
kind: Pod
metadata:
  name: old-16
  namespace: plain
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
        memory: 200M
      limits: {}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 46
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - web
          topologyKey: topology.kubernetes.io/zone
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-17
  namespace: plain
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: '0.25'
      limits:
        cpu: '0.25'
        memory: 1Gi
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
---
apiVersion: v1
kind: Pod
metadata:
  name: old-18
  namespace: quota
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: '0.25'
        memory: 512Mi
      limits: {}
  nodeName: node-6
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-19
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
        cpu: 500m
        memory: 200M
      limits:
        memory: 1Gi
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-20
  namespace: plain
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
        memory: 2e9
  affinity:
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
            - '4'
  nodeName: node-2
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
    min:
      cpu: 100m
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: quota
  namespace: quota
spec:
  hard:
    pods: '6'
---
apiVersion: v1
kind: LimitRange
metadata:
  name: limits
  namespace: quota
spec:
  limits:
  - type: Container
    min:
      memory: 100Mi
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.28
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
  annotations:
    storageclass.kubernetes.io/is-default-class: 'true'
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: local-0
  labels:
    grade: gold
spec:
  capacity:
    storage: 6Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: fast
  csi:
    driver: disk.example.com
    volumeHandle: local-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-3
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: local-1
  labels:
    grade: tin
spec:
  capacity:
    storage: 15Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: fast
  csi:
    driver: disk.example.com
    volumeHandle: local-1
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-4
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: local-2
  labels:
    grade: tin
spec:
  capacity:
    storage: 35Gi
  accessModes:
  - ReadWriteOnce
  storageClassName: fast
  csi:
    driver: disk.example.com
    volumeHandle: local-2
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-3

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
    generation: '5'
    pool: main
    topology.kubernetes.io/zone: c
    disk: ssd
spec:
  unschedulable: false
  taints:
  - key: nvidia.com/gpu
    value: 'true'
    effect: PreferNoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '17'
  allocatable:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '17'
  images:
  - names:
    - db:1
    sizeBytes: 2400000000
  - names:
    - api:1
    sizeBytes: 300000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
    generation: '2'
    pool: main
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 7910m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
  allocatable:
    cpu: 7910m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
  images:
  - names:
    - web:1
    sizeBytes: 900000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
    generation: '3'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: true
  taints:
  - key: dedicated
    value: db
    effect: NoExecute
status:
  capacity:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '17'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 50Gi
    pods: '17'
    hugepages-2Mi: 512Mi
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
  - key: dedicated
    value: ml
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '4'
    example.com/slot: '3'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '4'
    example.com/slot: '3'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - api:1
    sizeBytes: 300000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels:
    kubernetes.io/hostname: node-4
    generation: '4'
    pool: spare
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoExecute
  - key: dedicated
    value: ml
    effect: NoExecute
status:
  capacity:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '110'
  allocatable:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels:
    kubernetes.io/hostname: node-5
    generation: '5'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoExecute
status:
  capacity:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '1'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - cache:latest
    sizeBytes: 600000000
  - names:
    - app:2
    sizeBytes: 1200000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-6
  labels:
    kubernetes.io/hostname: node-6
    generation: '5'
    pool: main
    topology.kubernetes.io/zone: b
    disk: ssd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '17'
  allocatable:
    cpu: 3920m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '17'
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
    topologyKeys:
    - topology.kubernetes.io/zone
    allocatable:
      count: 2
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
      count: 3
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
  - ReadWriteOnce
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
          - node-5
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
  - ReadWriteOnce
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
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-6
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
  labels:
    topology.kubernetes.io/zone: a
spec:
  capacity:
    storage: 104Gi
  accessModes:
  - ReadWriteOncePod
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
          - node-4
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
  labels:
    failure-domain.beta.kubernetes.io/zone: a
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
  namespace: quota
  labels:
    app: api
    version: v1
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        memory: 512Mi
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: UDP
      hostIP: 0.0.0.0
  nodeName: node-4
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-1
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
        cpu: 100m
        memory: 200M
      limits:
        cpu: 500m
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 74
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - api
              - cache
          topologyKey: kubernetes.io/hostname
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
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
        memory: 200M
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: UDP
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 7
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: api
          topologyKey: kubernetes.io/hostname
          namespaceSelector:
            matchLabels:
              team: ml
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
    image: db
    resources:
      requests:
        cpu: '0.25'
        memory: 512Mi
      limits:
        cpu: '0.25'
        memory: 1.5Gi
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: generation
            operator: Lt
            values:
            - '3'
        - matchExpressions:
          - key: disk
            operator: Exists
  nodeName: node-1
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
  name: old-4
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
        memory: 64Mi
      limits:
        memory: 512Mi
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 41
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: kubernetes.io/hostname
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
  namespace: secure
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
        memory: 64Mi
      limits:
        memory: 64Mi
  nodeName: node-4
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
  namespace: quota
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        cpu: 500m
        memory: 64Mi
      limits:
        cpu: '1'
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 72
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: topology.kubernetes.io/zone
          namespaceSelector: {}
  nodeName: node-4
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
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
        memory: 64Mi
      limits:
        memory: 64Mi
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 83
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - web
              - cache
          topologyKey: kubernetes.io/hostname
          namespaces:
          - quota
          - tenant
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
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
        cpu: 50m
        memory: 200M
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
  nodeName: node-2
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
  name: old-9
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
        memory: 64Mi
      limits:
        cpu: '1'
        memory: 512Mi
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: generation
            operator: Lt
            values:
            - '2'
  nodeName: node-6
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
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
        cpu: 100m
      limits:
        cpu: '0.25'
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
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
        memory: 64Mi
      limits:
        cpu: '1'
        memory: 200M
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: TCP
      hostIP: 0.0.0.0
  nodeName: node-6
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-12
  namespace: tenant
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
        memory: 200M
      limits:
        cpu: 1500m
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - web
        topologyKey: kubernetes.io/hostname
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: kubernetes.io/hostname
        namespaces:
        - tenant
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
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: 500m
      limits:
        memory: 512Mi
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-14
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
        memory: 512Mi
      limits: {}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 93
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '4'
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - b
            - a
      - weight: 22
        preference:
          matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node-4
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '4'
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-15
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
        cpu: 100m
        memory: 1Gi
      limits:
        memory: 1Gi
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 30
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: topology.kubernetes.io/zone
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-2
    persistentVolumeClaim:
      claimName: data-2
---
apiVersion: v1
kind: Pod
metadata:
  name: old-16
  namespace: quota
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        memory: 1Gi
      limits:
        memory: 1Gi
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-17
  namespace: plain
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
        memory: 1.5Gi
  nodeName: node-2
  priorityClassName: low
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
  name: old-18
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
        cpu: '0.25'
      limits: {}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: topology.kubernetes.io/zone
  nodeName: node-6
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-19
  namespace: plain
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
        memory: 200M
      limits:
        cpu: 500m
        memory: 512Mi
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
          - key: disk
            operator: Exists
          - key: generation
            operator: Lt
            values:
            - '5'
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
  - name: data-5
    persistentVolumeClaim:
      claimName: data-5
  - name: data-2
    persistentVolumeClaim:
      claimName: data-2
---
apiVersion: v1
kind: Pod
metadata:
  name: old-20
  namespace: secure
  labels:
    app: api
    version: v1
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: 100m
        memory: 200M
      limits:
        cpu: 100m
        memory: 512Mi
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 82
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - cache
          topologyKey: topology.kubernetes.io/zone
  nodeName: node-4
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
    maxLimitRequestRatio:
      cpu: '10'
    max:
      ephemeral-storage: 5Gi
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
    limits.memory: 9Gi
    requests.cpu: '3'
    requests.nvidia.com/gpu: '1'
    memory: 6Gi
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/enforce-version: v1.30
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant
  annotations:
    scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"key": "node.kubernetes.io/not-ready",
      "operator": "Exists"}, {"key": "node.kubernetes.io/unreachable", "operator":
      "Exists"}, {"key": "dedicated", "operator": "Exists"}]'
---
apiVersion: v1
kind: Namespace
metadata:
  name: limited
  annotations:
    scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "dedicated", "operator":
      "Equal", "value": "ml", "effect": "NoSchedule"}]'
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
            cpu: 100m
            memory: 128Mi
      tolerations:
      - operator: Exists
      nodeSelector:
        pool: main
  selector:
    matchLabels:
      app: subject
  updateStrategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 0

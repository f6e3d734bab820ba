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
    generation: '4'
    pool: main
    topology.kubernetes.io/zone: c
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: ml
    effect: PreferNoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '1'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '110'
    nvidia.com/gpu: '1'
    hugepages-2Mi: 2Gi
  images:
  - names:
    - cache:latest
    sizeBytes: 600000000
  - names:
    - side:1
    sizeBytes: 40000000
  - names:
    - app:2
    sizeBytes: 1200000000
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
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '17'
    example.com/slot: '1'
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '17'
    example.com/slot: '1'
  images:
  - names:
    - api:1
    sizeBytes: 300000000
  - names:
    - app:2
    sizeBytes: 1200000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
    generation: '6'
    pool: main
    disk: ssd
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoExecute
  - key: dedicated
    value: db
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '4'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 10Gi
    pods: '4'
    hugepages-2Mi: 512Mi
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    kubernetes.io/hostname: node-3
    generation: '4'
    pool: main
    topology.kubernetes.io/zone: a
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 3920m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 3920m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - db:1
    sizeBytes: 2400000000
  - names:
    - api:1
    sizeBytes: 300000000
  - names:
    - web:1
    sizeBytes: 900000000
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
      count: 3
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: data-0
  labels:
    topology.kubernetes.io/zone: b
spec:
  capacity:
    storage: 101Gi
  accessModes:
  - ReadWriteOncePod
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-0
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: topology.kubernetes.io/zone
          operator: In
          values:
          - a
          - b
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
  - ReadWriteOncePod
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
  - ReadWriteOncePod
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
          - node-1
          - node-3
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
  - ReadWriteOncePod
  storageClassName: ''
  csi:
    driver: disk.example.com
    volumeHandle: data-3
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values:
          - node-0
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
  labels:
    failure-domain.beta.kubernetes.io/zone: a__c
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
        cpu: 100m
        memory: 200M
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 9090
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-1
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
        cpu: 500m
      limits: {}
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - api
            - web
        topologyKey: topology.kubernetes.io/zone
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-2
  namespace: quota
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
        memory: 64Mi
      limits:
        cpu: '1'
        memory: 200M
    ports:
    - containerPort: 80
      hostPort: 8080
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
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        memory: 512Mi
      limits: {}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '2'
          - key: disk
            operator: Exists
        - matchExpressions:
          - key: disk
            operator: DoesNotExist
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 4
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-3
      - weight: 59
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-0
  nodeName: node-3
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-5
    persistentVolumeClaim:
      claimName: data-5
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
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
        memory: 64Mi
      limits:
        cpu: 100m
        memory: 200M
  nodeName: node-3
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
        cpu: 100m
        memory: 1Gi
      limits: {}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 9
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - c
      - weight: 75
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-2
  nodeName: node-0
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
  name: old-6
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
        cpu: '0.25'
      limits:
        cpu: 500m
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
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
        memory: 200M
      limits: {}
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-4
    persistentVolumeClaim:
      claimName: data-4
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
    image: cache:1
    resources:
      requests:
        cpu: 100m
      limits:
        cpu: 500m
    ports:
    - containerPort: 80
      hostPort: 8080
  nodeName: node-1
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
  name: old-9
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
        memory: 200M
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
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
        cpu: '0.25'
        memory: 1Gi
      limits:
        cpu: '1'
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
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
        cpu: 100m
        memory: 512Mi
      limits: {}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
          - key: generation
            operator: Lt
            values:
            - '2'
        - matchExpressions:
          - key: generation
            operator: Lt
            values:
            - '4'
  nodeName: node-0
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
      memory: 100Mi
    max:
      ephemeral-storage: 5Gi
    default:
      cpu: '2'
      memory: 4Gi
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
    limits.memory: 9Gi
    requests.cpu: '3'
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: Exists
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/enforce-version: latest
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: filler
  namespace: apps
  labels:
    app: filler
spec:
  template:
    metadata:
      labels:
        app: filler
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 3300m
            memory: 128Mi
      tolerations:
      - operator: Exists
      priorityClassName: low
  selector:
    matchLabels:
      app: filler
  replicas: 2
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
        cpu: 3300m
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
  name: batch-1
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
        cpu: 3300m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: low
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: batch
  namespace: apps
spec:
  selector:
    matchLabels:
      app: batch
  minAvailable: 3
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cache
  namespace: plain
spec:
  selector:
    matchLabels:
      app: cache
  minAvailable: 3

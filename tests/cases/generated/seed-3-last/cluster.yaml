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
    generation: '5'
    pool: main
    topology.kubernetes.io/zone: c
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 7910m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '4'
    example.com/slot: '1'
    hugepages-2Mi: 2Gi
  allocatable:
    cpu: 7910m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '4'
    example.com/slot: '1'
    hugepages-2Mi: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    kubernetes.io/hostname: node-1
    generation: '4'
    pool: main
    topology.kubernetes.io/zone: c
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
  images:
  - names:
    - cache:latest
    sizeBytes: 600000000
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
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: db
    effect: NoExecute
  - key: spot
    value: ''
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '17'
    nvidia.com/gpu: '1'
    example.com/slot: '3'
  allocatable:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '17'
    nvidia.com/gpu: '1'
    example.com/slot: '3'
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
spec:
  unschedulable: true
status:
  capacity:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 4000m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    hugepages-2Mi: 512Mi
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
          - node-3
          - node-1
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
  labels:
    failure-domain.beta.kubernetes.io/zone: b__c
spec:
  capacity:
    storage: 105Gi
  accessModes:
  - ReadWriteOnce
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
  - ReadWriteMany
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
  - ReadWriteMany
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
  name: cache
  namespace: plain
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
        memory: 512Mi
  nodeName: node-2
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
        memory: 512Mi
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
  name: old-2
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
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - db
            - web
        topologyKey: kubernetes.io/hostname
        matchLabelKeys:
        - version
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: kubernetes.io/hostname
        namespaceSelector: {}
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
  - name: data-2
    persistentVolumeClaim:
      claimName: data-2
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
    image: web:1
    resources:
      requests:
        cpu: 100m
        memory: 64Mi
      limits:
        cpu: 100m
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-0
        - matchExpressions:
          - key: disk
            operator: Exists
          - key: generation
            operator: Lt
            values:
            - '5'
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-3
    persistentVolumeClaim:
      claimName: data-3
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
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
        cpu: 50m
      limits:
        cpu: 100m
        memory: 2e9
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: web
        topologyKey: kubernetes.io/hostname
        namespaceSelector: {}
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-5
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
        cpu: 500m
        memory: 64Mi
      limits: {}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node-0
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 42
        preference:
          matchExpressions:
          - key: disk
            operator: Exists
          - key: generation
            operator: Gt
            values:
            - '5'
      - weight: 77
        preference:
          matchExpressions:
          - key: generation
            operator: Lt
            values:
            - '3'
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - c
            - b
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
  namespace: secure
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
        memory: 1Gi
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: UDP
  nodeName: node-1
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
    version: v2
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        cpu: 500m
        memory: 200M
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 9090
  nodeName: node-2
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
  name: old-8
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
      limits:
        memory: 64Mi
  nodeName: node-2
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-9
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
        memory: 200M
      limits: {}
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 56
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: kubernetes.io/hostname
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-10
  namespace: secure
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: '0.25'
        memory: 200M
      limits:
        cpu: '1'
    ports:
    - containerPort: 80
      hostPort: 8080
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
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
        cpu: 50m
        memory: 1Gi
      limits:
        cpu: '0.25'
        memory: 1.5Gi
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: UDP
      hostIP: 192.0.2.2
  nodeName: node-3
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
      cpu: 100m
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
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: NotIn
      values:
      - polite
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: zonal
provisioner: disk.example.com
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: StatefulSet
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
            cpu: 300m
            memory: 128Mi
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 91
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: subject
              topologyKey: topology.kubernetes.io/zone
  selector:
    matchLabels:
      app: subject
  replicas: 3
  serviceName: subject
  podManagementPolicy: Parallel
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 5Gi
      storageClassName: zonal

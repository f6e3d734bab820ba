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
    generation: '4'
    pool: main
    topology.kubernetes.io/zone: c
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '110'
  allocatable:
    cpu: 4000m
    memory: 7291996Ki
    ephemeral-storage: 50Gi
    pods: '110'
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
spec:
  unschedulable: false
  taints:
  - key: dedicated
    value: ml
    effect: PreferNoSchedule
status:
  capacity:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '4'
    hugepages-2Mi: 512Mi
  allocatable:
    cpu: 7910m
    memory: 8Gi
    ephemeral-storage: 10Gi
    pods: '110'
    nvidia.com/gpu: '4'
    hugepages-2Mi: 512Mi
  images:
  - names:
    - db:1
    sizeBytes: 2400000000
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels:
    kubernetes.io/hostname: node-2
    generation: '3'
    pool: main
    topology.kubernetes.io/zone: a
spec:
  unschedulable: false
  taints:
  - key: spot
    value: ''
    effect: NoSchedule
status:
  capacity:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '17'
  allocatable:
    cpu: 4000m
    memory: 3388Mi
    ephemeral-storage: 10Gi
    pods: '17'
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels:
    kubernetes.io/hostname: node-3
    generation: '4'
    pool: spare
    topology.kubernetes.io/zone: b
    disk: hdd
spec:
  unschedulable: false
status:
  capacity:
    cpu: 1930m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
  allocatable:
    cpu: 1930m
    memory: 15Gi
    ephemeral-storage: 10Gi
    pods: '110'
    example.com/slot: '1'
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
    allocatable:
      count: 2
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
    - kubernetes.io/hostname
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
  - ReadWriteOncePod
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
  labels:
    failure-domain.beta.kubernetes.io/zone: c
spec:
  capacity:
    storage: 102Gi
  accessModes:
  - ReadWriteMany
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
  - ReadWriteMany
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
          - a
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
    failure-domain.beta.kubernetes.io/zone: b__a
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
      limits: {}
  nodeName: node-3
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
  name: old-1
  namespace: tenant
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
        cpu: 1500m
        memory: 1.5Gi
    ports:
    - containerPort: 80
      hostPort: 8080
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 92
        preference:
          matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: generation
            operator: Lt
            values:
            - '4'
      - weight: 33
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - b
  nodeName: node-3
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
        cpu: 50m
        memory: 64Mi
      limits:
        cpu: 50m
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 40
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - b
      - weight: 25
        preference:
          matchExpressions:
          - key: disk
            operator: DoesNotExist
  nodeName: node-2
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-3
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
        cpu: 50m
        memory: 512Mi
      limits: {}
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-4
  namespace: limited
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests: {}
      limits:
        memory: 1.5Gi
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
          - key: disk
            operator: DoesNotExist
  nodeName: node-2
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
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: 100m
        memory: 1Gi
      limits:
        memory: 1Gi
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 32
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - web
          topologyKey: kubernetes.io/hostname
          matchLabelKeys:
          - version
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - web
        topologyKey: topology.kubernetes.io/zone
  nodeName: node-0
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-6
  namespace: tenant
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
        memory: 1Gi
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: topology.kubernetes.io/zone
        namespaces:
        - limited
        - tenant
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - db
        topologyKey: kubernetes.io/hostname
  nodeName: node-1
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-7
  namespace: plain
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests: {}
      limits:
        memory: 1Gi
    ports:
    - containerPort: 80
      hostPort: 9090
      protocol: TCP
      hostIP: 192.0.2.1
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: disk
            operator: DoesNotExist
  nodeName: node-0
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
  volumes:
  - name: data-3
    persistentVolumeClaim:
      claimName: data-3
  - name: data-4
    persistentVolumeClaim:
      claimName: data-4
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1
---
apiVersion: v1
kind: Pod
metadata:
  name: old-8
  namespace: quota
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
      limits: {}
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 63
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - db
          topologyKey: kubernetes.io/hostname
  nodeName: node-3
  priorityClassName: mid
  terminationGracePeriodSeconds: 3600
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
    image: api
    resources:
      requests:
        cpu: 100m
      limits:
        memory: 512Mi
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
  name: old-10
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
        memory: 200M
      limits: {}
  nodeName: node-1
  priorityClassName: low
  terminationGracePeriodSeconds: 3600
---
apiVersion: v1
kind: Pod
metadata:
  name: old-11
  namespace: tenant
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
        memory: 200M
      limits:
        cpu: 500m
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
    requests.nvidia.com/gpu: '1'
    count/pods: '8'
    limits.cpu: '5'
    requests.example.com/slot: '1'
---
apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.18
---
apiVersion: v1
kind: Namespace
metadata:
  name: tenant
  annotations:
    scheduler.alpha.kubernetes.io/node-selector: pool=main,disk=ssd
---
apiVersion: v1
kind: Namespace
metadata:
  name: plain
  annotations:
    scheduler.alpha.kubernetes.io/node-selector: disk=ssd
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
volumeBindingMode: Immediate

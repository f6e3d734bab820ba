apiVersion: v1
kind: Pod
metadata:
  name: new-16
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
        memory: 1Gi
      limits:
        cpu: 500m
        nvidia.com/gpu: '1'
        memory: 1.5Gi
    ports:
    - containerPort: 80
      hostPort: 8080
      hostIP: 192.0.2.2
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: topology.kubernetes.io/zone
        namespaces:
        - secure
        - plain
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - cache
            - db
        topologyKey: topology.kubernetes.io/zone
        namespaceSelector:
          matchLabels:
            team: ml
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 98
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-2
      - weight: 69
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-1
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        memory: 1.5Gi
        cpu: 100m
      limits:
        memory: 2e9
        cpu: 100m
  resources:
    requests:
      cpu: 1500m
      memory: 3Gi
    limits:
      cpu: 1500m
      memory: 3Gi
  tolerations:
  - operator: Exists
    effect: NoSchedule
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels:
        app: api
    minDomains: 2
  - maxSkew: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - api

apiVersion: v1
kind: Pod
metadata:
  name: new-8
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
        cpu: 100m
        memory: 1Gi
      limits:
        cpu: 100m
        memory: 1.5Gi
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 100m
      limits:
        cpu: '0.25'
        memory: 2e9
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 64
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: kubernetes.io/hostname
          namespaces:
          - limited
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - cache
        topologyKey: kubernetes.io/hostname
        namespaceSelector:
          matchLabels:
            team: ml
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: kubernetes.io/hostname
        namespaceSelector:
          matchLabels:
            team: ml
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
  - key: nvidia.com/gpu
    value: 'true'
    effect: NoSchedule
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels:
        app: api
    nodeAffinityPolicy: Honor
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - cache
        - db

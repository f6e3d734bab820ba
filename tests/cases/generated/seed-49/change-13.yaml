apiVersion: v1
kind: Pod
metadata:
  name: new-13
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
        cpu: '1'
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: In
            values:
            - web
            - db
        topologyKey: kubernetes.io/hostname
        matchLabelKeys:
        - version
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 38
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: api
          topologyKey: kubernetes.io/hostname
          namespaces:
          - quota
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        cpu: 500m
        memory: 64Mi
      limits: {}
  tolerations:
  - operator: Exists
    effect: NoSchedule
  - operator: Exists

apiVersion: v1
kind: Pod
metadata:
  name: new-11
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
        cpu: '3'
        memory: 2e9
      limits:
        cpu: '3'
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: cache
        topologyKey: kubernetes.io/hostname
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - api
        topologyKey: kubernetes.io/hostname
  initContainers:
  - name: init-0
    image: api:1
    resources:
      requests:
        cpu: 50m
        memory: 512Mi
      limits:
        memory: 512Mi
  tolerations:
  - key: spot
    value: ''
    effect: NoSchedule

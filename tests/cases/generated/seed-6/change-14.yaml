apiVersion: v1
kind: Pod
metadata:
  name: new-14
  namespace: tenant
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests:
        cpu: '1'
        memory: 200M
      limits:
        cpu: 1500m
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 59
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: web
          topologyKey: kubernetes.io/hostname
          matchLabelKeys:
          - version
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - a
            - c
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - a
          - key: generation
            operator: Lt
            values:
            - '5'
  nodeSelector:
    disk: hdd
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchExpressions:
      - key: app
        operator: NotIn
        values:
        - web
  schedulerName: default-scheduler

apiVersion: v1
kind: Pod
metadata:
  name: new-7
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
        memory: 1Gi
      limits:
        cpu: 500m
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 50m
        memory: 200M
      limits:
        cpu: '0.25'
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 50
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - web
          topologyKey: kubernetes.io/hostname
          namespaces:
          - plain
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels:
        app: cache
    nodeAffinityPolicy: Honor
  schedulerName: packer
  volumes:
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1

apiVersion: v1
kind: Pod
metadata:
  name: new-19
  namespace: plain
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db
    resources:
      requests: {}
      limits:
        cpu: 1500m
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 79
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - db
          topologyKey: kubernetes.io/hostname
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 96
        preference:
          matchExpressions:
          - key: disk
            operator: Exists
      - weight: 82
        preference:
          matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - c
            - a
  schedulerName: packer
  priorityClassName: scavenger

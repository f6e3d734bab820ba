apiVersion: v1
kind: Pod
metadata:
  name: new-9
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
        cpu: '1'
        memory: 2e9
      limits:
        memory: 4Gi
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node-2
          matchExpressions:
          - key: disk
            operator: DoesNotExist
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - c
            - a
  initContainers:
  - name: init-0
    image: web:1
    resources:
      requests:
        cpu: 100m
      limits:
        cpu: 500m
  schedulerName: packer
  serviceAccountName: robot

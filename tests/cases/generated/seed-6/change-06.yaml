apiVersion: v1
kind: Pod
metadata:
  name: new-6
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
      limits:
        cpu: 500m
        memory: 2e9
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 500m
      limits:
        memory: 64Mi
  schedulerName: packer

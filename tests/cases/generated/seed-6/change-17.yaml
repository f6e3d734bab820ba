apiVersion: v1
kind: Pod
metadata:
  name: new-17
  namespace: limited
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        memory: 1Gi
        cpu: 500m
      limits:
        cpu: 500m
        nvidia.com/gpu: '1'
        memory: 1.5Gi
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        cpu: 100m
        memory: 512Mi
      limits:
        cpu: 100m
        memory: 512Mi
    restartPolicy: Always
  schedulerName: packer

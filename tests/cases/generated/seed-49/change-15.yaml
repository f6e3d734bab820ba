apiVersion: v1
kind: Pod
metadata:
  name: new-15
  namespace: quota
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: 500m
        memory: 7Gi
      limits:
        cpu: 500m
        memory: 7Gi
        nvidia.com/gpu: '1'
  tolerations:
  - key: spot
    value: ''
  runtimeClassName: pinned

apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: default
spec:
  containers:
  - name: main
    image: web:1
  resources:
    requests:
      cpu: '2'
      memory: 2Gi

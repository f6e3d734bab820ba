apiVersion: v1
kind: Pod
metadata:
  name: new-0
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
        cpu: '0.25'
      limits:
        memory: 1.5Gi
  initContainers:
  - name: init-0
    image: web:1
    resources:
      requests: {}
      limits:
        cpu: '0.25'
        memory: 2e9
    ports:
    - containerPort: 80
      hostPort: 9090

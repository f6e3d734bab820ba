apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: default
spec:
  containers:
  - name: main
    image: web:1
  securityContext:
    windowsOptions:
      hostProcess: true

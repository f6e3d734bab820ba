apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: secure
  annotations:
    container.apparmor.security.beta.kubernetes.io/main: unconfined
spec:
  containers:
  - name: main
    image: web:1

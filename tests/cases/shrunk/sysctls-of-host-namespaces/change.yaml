apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: default
spec:
  containers:
  - name: main
    image: web:1
  hostNetwork: true
  hostIPC: true
  securityContext:
    sysctls:
    - name: net.ipv4.tcp_rmem
      value: '1'
    - name: kernel.msgmax
      value: '1'

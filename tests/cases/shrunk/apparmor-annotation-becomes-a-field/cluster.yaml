apiVersion: v1
kind: Namespace
metadata:
  name: secure
  labels:
    pod-security.kubernetes.io/enforce: baseline
---
apiVersion: v1
kind: Node
metadata:
  name: node-a
status:
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'

apiVersion: v1
kind: Node
metadata:
  name: node-a
status:
  capacity:
    cpu: '4'
    memory: 8Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: node-b
status:
  capacity:
    cpu: '8'
    memory: 8Gi
    pods: '110'

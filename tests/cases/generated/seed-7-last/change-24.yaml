apiVersion: v1
kind: Pod
metadata:
  name: subject
  namespace: apps
  labels:
    app: subject
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 1610m
        memory: 128Mi
  nodeSelector:
    pool: main
  tolerations:
  - operator: Exists
  priorityClassName: mid

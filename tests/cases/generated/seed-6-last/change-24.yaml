apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: subject
  namespace: apps
spec:
  template:
    metadata:
      labels:
        app: subject
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 1632m
            memory: 128Mi
      tolerations:
      - operator: Exists
      nodeSelector:
        pool: spare
  selector:
    matchLabels:
      app: subject
  updateStrategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1

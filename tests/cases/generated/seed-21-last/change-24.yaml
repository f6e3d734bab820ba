apiVersion: apps/v1
kind: Deployment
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
            cpu: 3600m
            memory: 128Mi
      nodeSelector:
        pool: main
      tolerations:
      - operator: Exists
      priorityClassName: high
  selector:
    matchLabels:
      app: subject
  replicas: 2

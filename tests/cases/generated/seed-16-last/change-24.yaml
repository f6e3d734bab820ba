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
        image: app:2
        resources:
          requests:
            cpu: 600m
            memory: 128Mi
  selector:
    matchLabels:
      app: subject
  replicas: 3

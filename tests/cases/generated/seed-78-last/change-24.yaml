apiVersion: v1
kind: ReplicationController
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
            cpu: 300m
            memory: 128Mi
        ports:
        - containerPort: 80
          hostPort: 8443
  selector:
    app: subject
  replicas: 6

apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: new-23
  namespace: plain
spec:
  template:
    metadata:
      labels:
        app: new-23
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          limits:
            hugepages-2Mi: 3Mi
            cpu: '1'
  selector:
    matchLabels:
      app: new-23
  replicas: 2

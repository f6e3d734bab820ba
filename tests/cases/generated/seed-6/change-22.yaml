apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: new-22
  namespace: plain
spec:
  template:
    metadata:
      labels:
        app: new-22
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
      initContainers:
      - name: main
        image: init:1
  selector:
    matchLabels:
      app: new-22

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
        image: app:2
        resources:
          requests:
            cpu: 732m
            memory: 128Mi
      nodeSelector:
        disk: ssd
  selector:
    matchLabels:
      app: subject
  updateStrategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0

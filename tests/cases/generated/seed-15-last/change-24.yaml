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
            cpu: 1752m
            memory: 128Mi
      tolerations:
      - operator: Exists
      nodeSelector:
        disk: ssd
  selector:
    matchLabels:
      app: subject
  updateStrategy:
    type: OnDelete

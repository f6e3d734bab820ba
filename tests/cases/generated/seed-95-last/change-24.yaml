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
            cpu: 100m
            memory: 128Mi
      tolerations:
      - operator: Exists
      nodeSelector:
        pool: main
      serviceAccountName: absent
  selector:
    matchLabels:
      app: subject
  updateStrategy:
    rollingUpdate:
      maxSurge: 100%
      maxUnavailable: 0

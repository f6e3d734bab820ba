apiVersion: apps/v1
kind: StatefulSet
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
            cpu: 900m
            memory: 128Mi
      nodeSelector:
        pool: main
  selector:
    matchLabels:
      app: subject
  replicas: 4
  serviceName: subject
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 5Gi
  podManagementPolicy: Parallel

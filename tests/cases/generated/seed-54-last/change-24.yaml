apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: first
  namespace: apps
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi
  storageClassName: fast
---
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
            cpu: 900m
            memory: 128Mi
      tolerations:
      - operator: Exists
      nodeSelector:
        pool: main
      volumes:
      - name: first
        persistentVolumeClaim:
          claimName: first
  selector:
    matchLabels:
      app: subject
  replicas: 1

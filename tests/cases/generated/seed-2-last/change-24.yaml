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
      storage: 20Gi
  storageClassName: fast
---
apiVersion: v1
kind: Pod
metadata:
  name: subject
  namespace: apps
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
  volumes:
  - name: first
    persistentVolumeClaim:
      claimName: first

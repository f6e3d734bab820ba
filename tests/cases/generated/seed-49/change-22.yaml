apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: new-22
  namespace: plain
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: Bad_Class

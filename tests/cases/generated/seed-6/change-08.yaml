apiVersion: v1
kind: Pod
metadata:
  name: new-8
  namespace: quota
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        memory: 2e9
      limits:
        memory: 4Gi
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
  schedulerName: default-scheduler

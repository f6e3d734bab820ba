apiVersion: v1
kind: Pod
metadata:
  name: new-18
  namespace: plain
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        memory: 1Gi
      limits:
        cpu: '1'
        memory: 1.5Gi
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
  - key: dedicated
    value: db
    effect: NoSchedule
  schedulerName: default-scheduler

apiVersion: v1
kind: Pod
metadata:
  name: new-4
  namespace: quota
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests: {}
      limits: {}
  resources:
    limits:
      cpu: '3'
      memory: 7Gi
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        app: web

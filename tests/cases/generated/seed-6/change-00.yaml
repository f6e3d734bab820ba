apiVersion: v1
kind: Pod
metadata:
  name: new-0
  namespace: quota
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db
    resources:
      requests:
        ephemeral-storage: 20Gi
        cpu: 100m
        memory: 1.5Gi
      limits:
        cpu: '0.25'
        memory: 1.5Gi
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 73
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: db
          topologyKey: topology.kubernetes.io/zone
  schedulerName: packer
  activeDeadlineSeconds: 3600

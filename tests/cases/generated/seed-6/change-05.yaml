apiVersion: v1
kind: Pod
metadata:
  name: new-5
  namespace: limited
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: '1'
        memory: 200M
        ephemeral-storage: 20Gi
      limits:
        cpu: 1500m
        memory: 512Mi
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 18
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: api
          topologyKey: kubernetes.io/hostname
  resources:
    limits:
      cpu: '3'
      memory: 7Gi
  schedulerName: default-scheduler
  priorityClassName: scavenger

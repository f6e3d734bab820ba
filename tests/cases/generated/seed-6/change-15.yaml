apiVersion: v1
kind: Pod
metadata:
  name: new-15
  namespace: tenant
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests:
        cpu: 1500m
        memory: 512Mi
      limits:
        cpu: '3'
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: cache
          topologyKey: kubernetes.io/hostname
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
            - c
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        memory: 200M
      limits:
        cpu: 100m
    restartPolicy: Always
  tolerations:
  - operator: Exists
    effect: NoSchedule
  schedulerName: default-scheduler

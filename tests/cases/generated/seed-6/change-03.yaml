apiVersion: v1
kind: Pod
metadata:
  name: new-3
  namespace: plain
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests: {}
      limits:
        memory: 7Gi
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 52
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: api
          topologyKey: kubernetes.io/hostname
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node-6
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - b
            - c
          - key: disk
            operator: Exists
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        cpu: '0.25'
        memory: 1Gi
      limits:
        cpu: '0.25'
        memory: 2e9
  - name: init-1
    image: api:1
    resources:
      requests:
        cpu: 500m
        memory: 200M
      limits:
        memory: 512Mi
  - name: init-2
    image: api:1
    resources:
      requests:
        cpu: 100m
        memory: 64Mi
      limits:
        memory: 64Mi
  schedulerName: packer
  priorityClassName: absent
  serviceAccountName: robot

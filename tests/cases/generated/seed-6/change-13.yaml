apiVersion: v1
kind: Pod
metadata:
  name: new-13
  namespace: plain
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests:
        cpu: 500m
        memory: 2e9
        ephemeral-storage: 1Gi
      limits:
        nvidia.com/gpu: '1'
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 100m
        memory: 512Mi
      limits:
        cpu: '0.25'
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: web
        topologyKey: kubernetes.io/hostname
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 79
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: web
          topologyKey: kubernetes.io/hostname
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 53
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - api
          topologyKey: topology.kubernetes.io/zone
          namespaces:
          - quota
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 81
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '2'
          - key: disk
            operator: DoesNotExist
      - weight: 95
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - c
            - a
          - key: generation
            operator: Lt
            values:
            - '3'
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        cpu: '0.25'
      limits:
        cpu: '0.25'
        memory: 512Mi
  - name: init-1
    image: web:1
    resources:
      requests:
        cpu: '1'
        memory: 1.5Gi
      limits:
        cpu: '1'
    restartPolicy: Always
  - name: init-2
    image: db:1
    resources:
      requests:
        cpu: 50m
        memory: 1.5Gi
      limits: {}
  tolerations:
  - key: spot
    value: ''
  schedulerName: packer
  volumes:
  - name: inline
    iscsi:
      targetPortal: 192.0.2.9:3260
      iqn: iqn.2001-04.com.example:one
      lun: 0
      readOnly: true

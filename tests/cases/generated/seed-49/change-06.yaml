apiVersion: v1
kind: Pod
metadata:
  name: new-6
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
        cpu: '1'
        memory: 2e9
      limits:
        memory: 2e9
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 27
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: web
          topologyKey: topology.kubernetes.io/zone
          namespaceSelector: {}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchExpressions:
          - key: app
            operator: NotIn
            values:
            - web
            - db
        topologyKey: kubernetes.io/hostname
        namespaceSelector:
          matchLabels:
            team: ml
  initContainers:
  - name: init-0
    image: db:1
    resources:
      requests:
        memory: 200M
      limits:
        memory: 1Gi
    restartPolicy: Always
  - name: init-1
    image: cache:1
    resources:
      requests:
        cpu: 50m
        memory: 1Gi
      limits:
        cpu: 50m
    restartPolicy: Always
  - name: init-2
    image: web:1
    resources:
      requests:
        cpu: '0.25'
        memory: 64Mi
      limits:
        cpu: '0.25'
        memory: 512Mi
    restartPolicy: Always
  tolerations:
  - key: nvidia.com/gpu
    value: 'true'
  nodeSelector:
    disk: ssd
  volumes:
  - name: data-4
    persistentVolumeClaim:
      claimName: data-4
  - name: unbound
    persistentVolumeClaim:
      claimName: unbound

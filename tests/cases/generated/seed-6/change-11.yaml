apiVersion: v1
kind: Pod
metadata:
  name: new-11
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
        cpu: 100m
        memory: 1.5Gi
      limits:
        cpu: 100m
    ports:
    - containerPort: 80
      hostPort: 8080
      hostIP: 192.0.2.2
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 500m
        memory: 512Mi
      limits: {}
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: kubernetes.io/hostname
        namespaces:
        - limited
  initContainers:
  - name: init-0
    image: web:1
    resources:
      requests:
        cpu: '1'
        memory: 512Mi
      limits:
        cpu: '1'
        memory: 512Mi
  topologySpreadConstraints:
  - maxSkew: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels:
        app: web
    minDomains: 4
    nodeAffinityPolicy: Honor
  schedulerName: packer
  runtimeClassName: pinned

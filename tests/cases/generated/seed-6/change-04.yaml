apiVersion: v1
kind: Pod
metadata:
  name: new-4
  namespace: plain
  labels:
    app: db
    version: v1
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        cpu: '1'
        memory: 512Mi
      limits:
        memory: 1.5Gi
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: topology.kubernetes.io/zone
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 29
        podAffinityTerm:
          labelSelector:
            matchLabels:
              app: api
          topologyKey: topology.kubernetes.io/zone
          namespaces:
          - limited
          - plain
          matchLabelKeys:
          - version
  topologySpreadConstraints:
  - maxSkew: 2
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - api
        - web
    matchLabelKeys:
    - pod-template-hash
  - maxSkew: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - cache
    nodeTaintsPolicy: Ignore
  schedulerName: packer
  volumes:
  - name: data-2
    persistentVolumeClaim:
      claimName: data-2
  - name: data-1
    persistentVolumeClaim:
      claimName: data-1

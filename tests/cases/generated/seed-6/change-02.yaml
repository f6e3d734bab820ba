apiVersion: v1
kind: Pod
metadata:
  name: new-2
  namespace: limited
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
        memory: 64Mi
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: TCP
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 50m
        memory: 200M
      limits:
        cpu: 100m
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: kubernetes.io/hostname
        namespaceSelector: {}
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        cpu: '0.25'
        memory: 200M
      limits: {}
    restartPolicy: Always
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: TCP
  - name: init-1
    image: web:1
    resources:
      requests:
        cpu: 50m
      limits:
        cpu: 100m
        memory: 1.5Gi
    restartPolicy: Always
  - name: init-2
    image: api:1
    resources:
      requests:
        cpu: 50m
      limits:
        cpu: 50m
        memory: 512Mi
  tolerations:
  - operator: Exists
    effect: NoSchedule
  - key: dedicated
    value: db
    effect: NoSchedule
  topologySpreadConstraints:
  - maxSkew: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - web
        - cache
    nodeTaintsPolicy: Ignore
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchExpressions:
      - key: app
        operator: NotIn
        values:
        - api
        - web
  schedulerName: packer

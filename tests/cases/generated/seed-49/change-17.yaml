apiVersion: v1
kind: Pod
metadata:
  name: new-17
  namespace: plain
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        memory: 4Gi
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 100m
        memory: 512Mi
      limits:
        memory: 1Gi
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 74
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - web
              - cache
          topologyKey: topology.kubernetes.io/zone
  initContainers:
  - name: init-0
    image: db:1
    resources:
      requests:
        cpu: '1'
        memory: 512Mi
      limits: {}
    restartPolicy: Always
  - name: init-1
    image: db:1
    resources:
      requests:
        cpu: 100m
        memory: 64Mi
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
  - name: init-2
    image: db:1
    resources:
      requests:
        cpu: '1'
        memory: 200M
      limits:
        cpu: 1500m
  tolerations:
  - operator: Exists
    effect: NoSchedule
  runtimeClassName: absent
  volumes:
  - name: inline
    iscsi:
      targetPortal: 192.0.2.9:3260
      iqn: iqn.2001-04.com.example:one
      lun: 0
      readOnly: false

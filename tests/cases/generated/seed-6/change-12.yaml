apiVersion: v1
kind: Pod
metadata:
  name: new-12
  namespace: plain
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: '0.25'
        memory: 1Gi
      limits:
        cpu: '0.25'
        memory: 2e9
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 14
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '4'
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
      - weight: 90
        preference:
          matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - c
            - b
  initContainers:
  - name: init-0
    image: web:1
    resources:
      requests:
        cpu: 50m
        memory: 64Mi
      limits:
        cpu: 50m
  tolerations:
  - operator: Exists
  - key: dedicated
    operator: Exists
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - cache
        - web
  schedulerName: packer
  volumes:
  - name: data-0
    persistentVolumeClaim:
      claimName: data-0
  - name: absent
    persistentVolumeClaim:
      claimName: absent

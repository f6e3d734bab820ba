apiVersion: v1
kind: Pod
metadata:
  name: new-1
  namespace: plain
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: 50m
      limits:
        memory: 2e9
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 50m
        memory: 64Mi
      limits:
        cpu: 100m
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 69
        preference:
          matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
      - weight: 29
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '3'
          - key: disk
            operator: Exists
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
  topologySpreadConstraints:
  - maxSkew: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchExpressions:
      - key: app
        operator: In
        values:
        - db
        - api
    nodeAffinityPolicy: Honor
    matchLabelKeys:
    - pod-template-hash

apiVersion: v1
kind: Pod
metadata:
  name: new-2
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
        cpu: 100m
      limits:
        memory: 2e9
    ports:
    - containerPort: 80
      hostPort: 9090
  - name: side
    image: side:1
    resources:
      requests:
        cpu: 100m
      limits: {}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 31
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '4'
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - b
      - weight: 17
        preference:
          matchExpressions:
          - key: disk
            operator: Exists
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - c
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60

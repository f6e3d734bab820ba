apiVersion: v1
kind: Pod
metadata:
  name: new-14
  namespace: tenant
  labels:
    app: api
    version: v2
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: 100m
        memory: 512Mi
      limits: {}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 88
        preference:
          matchFields:
          - key: metadata.name
            operator: NotIn
            values:
            - node-0
      - weight: 98
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '3'
          - key: disk
            operator: Exists
  tolerations:
  - operator: Exists
    effect: NoSchedule

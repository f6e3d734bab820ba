apiVersion: v1
kind: Pod
metadata:
  name: new-1
  namespace: tenant
  labels:
    app: web
    version: v1
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: '0.25'
      limits:
        cpu: '0.25'
        memory: 200M
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 36
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - api
          topologyKey: kubernetes.io/hostname
          namespaceSelector: {}
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - c
            - b
        - matchExpressions:
          - key: generation
            operator: Lt
            values:
            - '2'
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - a
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
  schedulerName: default-scheduler

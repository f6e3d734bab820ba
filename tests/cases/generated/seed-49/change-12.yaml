apiVersion: v1
kind: Pod
metadata:
  name: new-12
  namespace: quota
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        memory: 200M
        cpu: '0.25'
      limits:
        cpu: 500m
        memory: 200M
  affinity:
    podAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 20
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: NotIn
              values:
              - cache
          topologyKey: topology.kubernetes.io/zone
          namespaces:
          - secure
  tolerations:
  - key: nvidia.com/gpu
    value: 'true'
  runtimeClassName: sandbox
  priorityClassName: polite
  activeDeadlineSeconds: 3600

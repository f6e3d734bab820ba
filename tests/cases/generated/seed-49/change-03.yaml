apiVersion: v1
kind: Pod
metadata:
  name: new-3
  namespace: secure
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests:
        cpu: 500m
        memory: 200M
      limits:
        memory: 200M
        nvidia.com/gpu: '1'
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
      procMount: Unmasked
  initContainers:
  - name: init-0
    image: cache:1
    resources:
      requests:
        cpu: 500m
        memory: 1.5Gi
      limits: {}
    restartPolicy: Always
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
  topologySpreadConstraints:
  - maxSkew: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        app: api
    matchLabelKeys:
    - version
  securityContext: {}
  hostUsers: false

apiVersion: v1
kind: Pod
metadata:
  name: new-10
  namespace: tenant
  labels:
    app: web
    version: v2
spec:
  containers:
  - name: main
    image: web
    resources:
      requests:
        cpu: '1'
      limits:
        cpu: 1500m
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        app: web
    matchLabelKeys:
    - pod-template-hash
  runtimeClassName: absent

apiVersion: v1
kind: Pod
metadata:
  name: new-16
  namespace: secure
  labels:
    app: web
    version: v1
  annotations:
    container.apparmor.security.beta.kubernetes.io/main: unconfined
spec:
  containers:
  - name: main
    image: web:1
    resources:
      requests:
        cpu: 1500m
        memory: 200M
      limits: {}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        add:
        - CHOWN
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 30
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-4
      - weight: 60
        preference:
          matchExpressions:
          - key: disk
            operator: DoesNotExist
          - key: generation
            operator: Gt
            values:
            - '2'
  schedulerName: packer
  securityContext:
    seccompProfile:
      type: Unconfined

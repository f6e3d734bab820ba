apiVersion: v1
kind: Pod
metadata:
  name: new-18
  namespace: secure
  labels:
    app: db
    version: v2
spec:
  containers:
  - name: main
    image: db:1
    resources:
      requests:
        memory: 1Gi
      limits:
        memory: 1.5Gi
        example.com/slot: '1'
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      runAsNonRoot: true
      seccompProfile:
        type: RuntimeDefault
    ports:
    - containerPort: 7001
      hostPort: 7001
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 18
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '5'
          - key: disk
            operator: DoesNotExist
      - weight: 12
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-0
  tolerations:
  - key: dedicated
    operator: Exists
  runtimeClassName: sandbox
  securityContext:
    sysctls:
    - name: net.ipv4.tcp_keepalive_time
      value: '1'
    - name: net.ipv4.ip_local_reserved_ports
      value: '1'
  hostPID: true

apiVersion: v1
kind: Pod
metadata:
  name: new-19
  namespace: secure
  labels:
    app: api
    version: v1
spec:
  containers:
  - name: main
    image: api:1
    resources:
      requests:
        cpu: '3'
        memory: 200M
      limits:
        cpu: '3'
        hugepages-2Mi: 128Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  - name: side
    image: side:1
    resources:
      requests:
        memory: 64Mi
      limits:
        cpu: 500m
        memory: 64Mi
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: NotIn
            values:
            - b
            - c
          - key: generation
            operator: Gt
            values:
            - '5'
  securityContext:
    runAsNonRoot: false
    seccompProfile:
      type: RuntimeDefault

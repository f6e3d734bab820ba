apiVersion: v1
kind: Pod
metadata:
  name: new-7
  namespace: secure
  labels:
    app: cache
    version: v1
spec:
  containers:
  - name: main
    image: cache:1
    resources:
      requests: {}
      limits: {}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
      appArmorProfile:
        type: Unconfined
    ports:
    - containerPort: 7000
      hostPort: 7000
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels:
            app: api
        topologyKey: topology.kubernetes.io/zone
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 65
        podAffinityTerm:
          labelSelector:
            matchExpressions:
            - key: app
              operator: In
              values:
              - api
          topologyKey: topology.kubernetes.io/zone
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: generation
            operator: Lt
            values:
            - '2'
        - matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-2
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 11
        preference:
          matchExpressions:
          - key: generation
            operator: Gt
            values:
            - '2'
          - key: topology.kubernetes.io/zone
            operator: In
            values:
            - b
      - weight: 38
        preference:
          matchFields:
          - key: metadata.name
            operator: In
            values:
            - node-2
  tolerations:
  - key: node.kubernetes.io/not-ready
    operator: Exists
    effect: NoExecute
    tolerationSeconds: 60
  - operator: Exists
  nodeSelector:
    disk: hdd
  securityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
    windowsOptions:
      hostProcess: true
  hostNetwork: true

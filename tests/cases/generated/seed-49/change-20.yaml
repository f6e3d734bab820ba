apiVersion: v1
kind: ReplicationController
metadata:
  name: new-20
  namespace: plain
spec:
  template:
    metadata:
      labels:
        app: new-20
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: app
                operator: In
            topologyKey: kubernetes.io/hostname
  selector:
    app: new-20
  replicas: 2

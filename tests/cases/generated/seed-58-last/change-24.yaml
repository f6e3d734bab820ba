apiVersion: v1
kind: ReplicationController
metadata:
  name: subject
  namespace: apps
spec:
  template:
    metadata:
      labels:
        app: subject
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:2
        resources:
          requests:
            cpu: 300m
            memory: 128Mi
      tolerations:
      - operator: Exists
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app: subject
            topologyKey: kubernetes.io/hostname
  selector:
    app: subject
  replicas: 4

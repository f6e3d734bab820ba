apiVersion: apps/v1
kind: Deployment
metadata:
  name: new-23
  namespace: plain
spec:
  template:
    metadata:
      labels:
        app: new-23
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        minDomains: 2
  replicas: 2

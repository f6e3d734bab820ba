apiVersion: apps/v1
kind: StatefulSet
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
      topologySpreadConstraints:
      - maxSkew: 2
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels:
            app: subject
        nodeAffinityPolicy: Honor
  selector:
    matchLabels:
      app: subject
  replicas: 3
  serviceName: subject
  podManagementPolicy: OrderedReady

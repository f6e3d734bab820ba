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
            cpu: 900m
            memory: 128Mi
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 91
            podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: subject
              topologyKey: topology.kubernetes.io/zone
  selector:
    matchLabels:
      app: subject
  replicas: 3
  serviceName: subject
  podManagementPolicy: Parallel
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 5Gi
      storageClassName: zonal
  updateStrategy:
    rollingUpdate:
      partition: 3

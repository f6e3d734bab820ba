apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels: {app: search}
            topologyKey: kubernetes.io/hostname
      containers:
      - name: search
        image: registry.example/search:1.0
        resources:
          requests: {cpu: 1200m, memory: 4Gi}
          limits: {memory: 6Gi}

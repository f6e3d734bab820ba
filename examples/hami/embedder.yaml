apiVersion: apps/v1
kind: Deployment
metadata:
  name: embedder
  namespace: ml
spec:
  replicas: 3
  selector:
    matchLabels: {app: embedder}
  template:
    metadata:
      labels: {app: embedder}
    spec:
      tolerations:
      - {key: nvidia.com/gpu, operator: Exists}
      containers:
      - name: embedder
        image: registry.example/embedder:1.0
        resources:
          requests: {cpu: "1", memory: 4Gi}
          limits:
            memory: 4Gi
            nvidia.com/gpu: 1
            nvidia.com/gpumem: 10240

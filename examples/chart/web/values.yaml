replicas: 1
image:
  repository: registry.example/web
  tag: "1.0"
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 512Mi

# The same fault as deploy/limits.yaml, by way of Kyverno.
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: default-gpu
spec:
  rules:
  - name: one-gpu
    match:
      any:
      - resources: {kinds: [Pod], namespaces: [ml]}
    mutate:
      patchStrategicMerge:
        spec:
          containers:
          - (name): "*"
            resources:
              limits:
                +(nvidia.com/gpu): "1"

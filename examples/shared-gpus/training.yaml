# Three pods that work only together, for two free slots.
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: retrain
  namespace: ml
spec:
  pytorchReplicaSpecs:
    Worker:
      replicas: 3
      template:
        spec:
          tolerations:
          - {key: nvidia.com/gpu, operator: Exists}
          containers:
          - name: pytorch
            image: registry.example/retrain:1.0
            resources:
              limits: {cpu: "2", memory: 8Gi, nvidia.com/gpu: 1}

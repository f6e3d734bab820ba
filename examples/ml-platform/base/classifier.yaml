apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata:
  name: classifier
  annotations:
    serving.kserve.io/deploymentMode: Standard
spec:
  predictor:
    model:
      modelFormat:
        name: sklearn
      storageUri: s3://models/classifier
      resources:
        requests:
          cpu: 100m
          memory: 512Mi

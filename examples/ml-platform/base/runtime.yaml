apiVersion: serving.kserve.io/v1alpha1
kind: ServingRuntime
metadata:
  name: sklearn
spec:
  supportedModelFormats:
  - name: sklearn
    version: '1'
    autoSelect: true
  protocolVersions: [v1, v2]
  containers:
  - name: kserve-container
    image: registry.example/sklearnserver:1.0
    args:
    - --model_name={{.Name}}
    - --model_dir=/mnt/models
    securityContext:
      runAsNonRoot: true
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      seccompProfile: {type: RuntimeDefault}
      capabilities:
        drop: [ALL]
    resources:
      requests:
        cpu: '1'
        memory: 2Gi
      limits:
        cpu: '1'
        memory: 2Gi

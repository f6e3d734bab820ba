apiVersion: v1
kind: Pod
metadata:
  name: new-21
  namespace: plain
  labels:
    tier: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
spec:
  terminationGracePeriodSeconds: 3600
  containers:
  - name: main
    image: app:1
    resources:
      requests:
        cpu: 100m
        memory: 128Mi

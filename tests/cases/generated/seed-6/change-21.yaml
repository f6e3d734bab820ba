apiVersion: batch/v1
kind: Job
metadata:
  name: new-21
  namespace: plain
spec:
  template:
    metadata:
      labels:
        app: new-21
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
      restartPolicy: Never
      hostNetwork: 'true'
  parallelism: 2

apiVersion: batch/v1
kind: Job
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
        image: app:1
        resources:
          requests:
            cpu: 3450m
            memory: 128Mi
      restartPolicy: Never
      nodeSelector:
        pool: main
      tolerations:
      - operator: Exists
      priorityClassName: high
  parallelism: 1

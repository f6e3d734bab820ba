apiVersion: batch/v1
kind: Job
metadata:
  name: new-20
  namespace: plain
spec:
  template:
    metadata:
      labels:
        app: new-20
    spec:
      terminationGracePeriodSeconds: 3600
      containers:
      - name: main
        image: app:1
        resources:
          claims:
          - name: device
        ports:
        - containerPort: 80
          protocol: tcp
      restartPolicy: Never
  parallelism: 2

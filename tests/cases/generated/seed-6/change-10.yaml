apiVersion: v1
kind: Pod
metadata:
  name: new-10
  namespace: plain
  labels:
    app: cache
    version: v2
spec:
  containers:
  - name: main
    image: cache
    resources:
      requests:
        cpu: '1'
      limits: {}
    ports:
    - containerPort: 80
      hostPort: 8080
      protocol: TCP
  initContainers:
  - name: init-0
    image: db:1
    resources:
      requests:
        cpu: '1'
      limits:
        cpu: '1'
        memory: 512Mi
    restartPolicy: Always
    ports:
    - containerPort: 80
      hostPort: 9090
  schedulerName: default-scheduler
  volumes:
  - name: inline
    iscsi:
      targetPortal: 192.0.2.9:3260
      iqn: iqn.2001-04.com.example:one
      lun: 0
      readOnly: true

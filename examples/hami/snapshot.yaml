# One node, on which HAMi has registered two cards of 16 GiB.
apiVersion: v1
kind: Node
metadata:
  name: t4-1
  labels: {kubernetes.io/hostname: t4-1, kubernetes.io/os: linux, kubernetes.io/arch: amd64}
  annotations:
    hami.io/node-nvidia-register: >-
      [{"id": "GPU-a", "count": 10, "devmem": 16384, "devcore": 100, "type": "NVIDIA-Tesla T4", "health": true},
       {"id": "GPU-b", "index": 1, "count": 10, "devmem": 16384, "devcore": 100, "type": "NVIDIA-Tesla T4", "health": true}]
status:
  allocatable: {cpu: "16", memory: 64Gi, pods: "110", nvidia.com/gpu: "20"}

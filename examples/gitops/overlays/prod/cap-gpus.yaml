# Meant as a cap of one GPU for each container.
- op: add
  path: /spec/limits/0/max/nvidia.com~1gpu
  value: "1"

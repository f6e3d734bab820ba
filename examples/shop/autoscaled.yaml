# Settings, for --config: the same shop, if Cluster Autoscaler ran its pools.
version: 1
clusterAutoscaler:
  nodeGroups:
  - {name: general, maxSize: 3}
  - {name: batch, maxSize: 4}

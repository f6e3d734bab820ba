apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  plugins:
    multiPoint:
      disabled:
      - name: NodePorts
  pluginConfig:
  - name: NodeAffinity
    args:
      addedAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 15
          preference:
            matchFields:
            - key: metadata.name
              operator: In
              values:
              - node-1
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: NotIn
              values:
              - a
  - name: InterPodAffinity
    args:
      hardPodAffinityWeight: 100
      ignorePreferredTermsOfExistingPods: true
- schedulerName: packer
  plugins:
    score:
      disabled:
      - name: NodeResourcesFit
      - name: NodeAffinity
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: RequestedToCapacityRatio
        resources:
        - name: ephemeral-storage
          weight: 1
        - name: cpu
          weight: 4
        requestedToCapacityRatio:
          shape:
          - utilization: 0
            score: 3
          - utilization: 20
            score: 2
          - utilization: 30
            score: 5
          - utilization: 100
            score: 0
      ignoredResourceGroups:
      - nvidia.com
  - name: PodTopologySpread
    args:
      defaultingType: List
      defaultConstraints: []

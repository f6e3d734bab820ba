apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  plugins:
    filter:
      disabled:
      - name: TaintToleration
  pluginConfig: []
- schedulerName: packer
  plugins:
    score:
      disabled:
      - name: '*'
      enabled:
      - name: TaintToleration
        weight: 4
      - name: PodTopologySpread
        weight: 2
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: RequestedToCapacityRatio
        requestedToCapacityRatio:
          shape:
          - utilization: 0
            score: 0
          - utilization: 30
            score: 0
          - utilization: 70
            score: 2
          - utilization: 100
            score: 6
  - name: NodeAffinity
    args:
      addedAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 62
          preference:
            matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: NotIn
              values:
              - b
              - c
            - key: generation
              operator: Lt
              values:
              - '4'
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: NotIn
              values:
              - b
  - name: NodeResourcesBalancedAllocation
    args:
      resources:
      - name: cpu
        weight: 1
      - name: memory
        weight: 1
      - name: ephemeral-storage
        weight: 1
  - name: InterPodAffinity
    args:
      hardPodAffinityWeight: 100
      ignorePreferredTermsOfExistingPods: true

apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  plugins:
    multiPoint:
      enabled:
      - name: PodTopologySpread
        weight: 3
      - name: NodeResourcesFit
        weight: 6
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: LeastAllocated
        resources:
        - name: memory
          weight: 3
        - name: nvidia.com/gpu
          weight: 5
        - name: ephemeral-storage
          weight: 2
  - name: PodTopologySpread
    args:
      defaultingType: List
      defaultConstraints: []
  - name: InterPodAffinity
    args:
      hardPodAffinityWeight: 0
      ignorePreferredTermsOfExistingPods: false
- schedulerName: packer
  plugins: {}
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: LeastAllocated
        resources:
        - name: nvidia.com/gpu
          weight: 1
      ignoredResources:
      - example.com/slot
  - name: NodeAffinity
    args:
      addedAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 92
          preference:
            matchExpressions:
            - key: generation
              operator: Lt
              values:
              - '2'
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions:
            - key: topology.kubernetes.io/zone
              operator: NotIn
              values:
              - b
  - name: PodTopologySpread
    args:
      defaultingType: List
      defaultConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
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
      hardPodAffinityWeight: 10
      ignorePreferredTermsOfExistingPods: false

apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  plugins:
    score:
      disabled:
      - name: '*'
      enabled:
      - name: NodeResourcesFit
        weight: 4
      - name: InterPodAffinity
        weight: 7
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: LeastAllocated
        resources:
        - name: memory
          weight: 3
        - name: nvidia.com/gpu
          weight: 2
        - name: cpu
          weight: 1
      ignoredResourceGroups:
      - nvidia.com
  - name: InterPodAffinity
    args:
      hardPodAffinityWeight: 0
      ignorePreferredTermsOfExistingPods: true
- schedulerName: packer
  plugins:
    score:
      enabled:
      - name: NodeAffinity
        weight: 1
      - name: TaintToleration
        weight: 8
  pluginConfig:
  - name: NodeResourcesFit
    args:
      scoringStrategy:
        type: MostAllocated
        resources:
        - name: nvidia.com/gpu
          weight: 2
        - name: memory
          weight: 1
        - name: ephemeral-storage
          weight: 5
      ignoredResources:
      - example.com/slot

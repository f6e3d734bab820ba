version: 1
instanceTypes:
  - {name: m5.large, cpu: 2, memory: 8Gi, pods: 29}
  - {name: m5.2xlarge, cpu: 8, memory: 32Gi, pods: 58}
  - {name: m6g.large, cpu: 2, memory: 8Gi, pods: 29, architecture: arm64}
  - name: g5.xlarge
    cpu: 4
    memory: 16Gi
    pods: 58
    localStorage: 250G
    resources: {nvidia.com/gpu: 1}
    labels: {karpenter.k8s.aws/instance-gpu-name: a10g}
    zones: [a, b]

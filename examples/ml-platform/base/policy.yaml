# GPU nodes are tainted, and every pod that asks for a GPU is let onto them.
apiVersion: kyverno.io/v1
kind: Policy
metadata:
  name: tolerate-gpu-nodes
spec:
  rules:
  - name: add-toleration
    match:
      any:
      - resources:
          kinds: [Pod]
    preconditions:
      all:
      - key: nvidia.com/gpu
        operator: AnyIn
        value: '{{ request.object.spec.containers[].resources.limits | [].keys(@) | [] }}'
      - key: nvidia.com/gpu
        operator: AnyNotIn
        value: '{{ request.object.spec.tolerations[].key || `[]` }}'
    mutate:
      patchesJson6902: |-
        - op: add
          path: /spec/tolerations/-
          value: {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

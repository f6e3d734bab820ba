version: 1
sets: [default]
rules:
  weak-security-context: off
  host-namespace: error
  memory-limit-too-tight: {severity: warning, ratio: 3}
  duplicate-env-var: on
ignores:
- rules: [missing-memory-limit]
  path: "*.yaml"
  namespace: default
  kind: Pod
  name: legacy-*
  reason: replaced next quarter
allowIgnoreAnnotations: false
kinds:
- {kind: Notebook.kubeflow.org, template: spec.template}
- kind: TFJob.kubeflow.org
  pods:
  - {name: Worker, template: spec.tfReplicaSpecs.Worker.template, replicas: spec.tfReplicaSpecs.Worker.replicas}
  - {name: PS, template: 'spec.tfReplicaSpecs["PS"].template', replicas: spec.tfReplicaSpecs.PS.replicas, optional: true}
- {kind: Dashboard.example.com, pods: []}
gpu:
  memoryUnits: {example.com/gpu-memory: 1Mi}
  failRequestsGreaterThanOne: true

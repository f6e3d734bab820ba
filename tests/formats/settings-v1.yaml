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

kind: PodfitBaseline
version: 1
findings:
- namespace: default
  kind: Pod
  name: web
  rule: missing-memory-limit
  key: main
  severity: warning
  count: 1

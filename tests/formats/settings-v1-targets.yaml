version: 1
sets: []
targets:
- path: deploy
  namespace: default
  snapshot: snapshot.json
- name: api
  path: chart
  values: [prod.yaml]
  set: {image.tag: "1.10"}
  release: api
  context: prod
- name: apps
  path: argocd
  snapshot: [snapshot.json]
  charts:
    https://charts.example.com/redis: vendor/redis

version: 1
targets:
  - name: staging
    path: overlays/staging
    snapshot: clusters/staging.yaml
  - name: prod
    path: overlays/prod
    snapshot: clusters/prod.yaml

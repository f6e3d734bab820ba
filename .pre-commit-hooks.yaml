# A manifest means little without the overlay, the chart or the LimitRange beside it, so the hook is not handed the
# changed files. Name the paths in `args`, or list targets in .podfit.yaml.
- id: podfit
  name: podfit check
  description: Predicts what Kubernetes will do with the manifests. podfit must be on PATH.
  entry: podfit check
  language: system
  pass_filenames: false
  files: \.(ya?ml|json|tpl|env|properties|gz|tgz)$|(^|/)Kustomization$

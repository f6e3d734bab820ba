apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- limits.yaml
- policy.yaml
- runtime.yaml
- classifier.yaml
- gateway.yaml

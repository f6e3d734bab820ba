# All that `podfit snapshot`, `why`, `drift` and `check --live` read. It gives no access to Secrets.
#
#   kubectl apply -f deploy/rbac/read-only.yaml
#   kubectl create clusterrolebinding podfit-read-only --clusterrole podfit-read-only --serviceaccount ci:podfit
#
# podfit withholds environment values and ConfigMap data after it has read them. The account itself can see them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podfit-read-only
rules:
  - apiGroups: [""]
    resources:
      - configmaps
      - events
      - limitranges
      - namespaces
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - podtemplates
      - replicationcontrollers
      - resourcequotas
      - serviceaccounts
      - services
    verbs: [get, list]
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - mutatingwebhookconfigurations
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - validatingwebhookconfigurations
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list]
  - apiGroups: [karpenter.k8s.aws]
    resources: [ec2nodeclasses]
    verbs: [get, list]
  - apiGroups: [karpenter.sh]
    resources: [nodeclaims, nodeoverlays, nodepools]
    verbs: [get, list]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes]
    verbs: [get, list]
  - apiGroups: [monitoring.coreos.com]
    resources: [prometheusrules]
    verbs: [get, list]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, ingresses, networkpolicies]
    verbs: [get, list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [get, list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [get, list]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims, resourceslices]
    verbs: [get, list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list]
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments]
    verbs: [get, list]
  # Workload operators and policy engines. Add the kinds that your .podfit.yaml describes.
  - apiGroups: [argoproj.io]
    resources: [rollouts]
    verbs: [get, list]
  - apiGroups: [constraints.gatekeeper.sh]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get, list]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [get, list]
  - apiGroups: [kubeflow.org]
    resources: [pytorchjobs]
    verbs: [get, list]
  - apiGroups: [kyverno.io]
    resources: [clusterpolicies, policies, policyexceptions]
    verbs: [get, list]
  - apiGroups: [leaderworkerset.x-k8s.io]
    resources: [leaderworkersets]
    verbs: [get, list]
  - apiGroups: [mutations.gatekeeper.sh]
    resources: [assign, assignimage, assignmetadata, modifyset]
    verbs: [get, list]
  - apiGroups: [policies.kyverno.io]
    resources:
      - imagevalidatingpolicies
      - mutatingpolicies
      - namespacedimagevalidatingpolicies
      - namespacedmutatingpolicies
      - namespacedvalidatingpolicies
      - policyexceptions
      - validatingpolicies
    verbs: [get, list]
  - apiGroups: [ray.io]
    resources: [rayclusters]
    verbs: [get, list]
  - apiGroups: [serving.knative.dev]
    resources: [services]
    verbs: [get, list]
  - apiGroups: [serving.kserve.io]
    resources:
      - clusterservingruntimes
      - clusterstoragecontainers
      - inferenceservices
      - llminferenceserviceconfigs
      - llminferenceservices
      - servingruntimes
    verbs: [get, list]
  - apiGroups: [templates.gatekeeper.sh]
    resources: [constrainttemplates]
    verbs: [get, list]

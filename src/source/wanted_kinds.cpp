#include "source/wanted_kinds.hpp"

#include <algorithm>

#include "model/kinds.hpp"

namespace podfit {
namespace {

using Use = SnapshotKind::Use;

constexpr SnapshotKind k_kinds[] = {
    {"v1", "Namespace"},
    {"v1", "Node"},
    {"scheduling.k8s.io/v1", "PriorityClass"},
    {"node.k8s.io/v1", "RuntimeClass"},
    {"storage.k8s.io/v1", "StorageClass"},
    {"storage.k8s.io/v1", "CSIDriver"},
    {"storage.k8s.io/v1", "CSINode"},
    {"storage.k8s.io/v1", "CSIStorageCapacity"},
    {"storage.k8s.io/v1", "VolumeAttachment"},
    {"resource.k8s.io/v1", "ResourceSlice", Use::Devices},
    {"resource.k8s.io/v1", "ResourceClaim", Use::Devices},
    {"karpenter.sh/v1", "NodePool"},
    {"karpenter.sh/v1", "NodeClaim"},
    {"karpenter.sh/v1alpha1", "NodeOverlay"},
    {"karpenter.k8s.aws/v1", "EC2NodeClass"},
    {"metrics.k8s.io/v1beta1", "NodeMetrics", Use::Measurement},
    {"v1", "PersistentVolume"},
    {"v1", "PersistentVolumeClaim"},
    {"admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"},
    {"admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"},
    {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"},
    {"admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding"},
    {"admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy", Use::Model, false, "v1 v1alpha1"},
    {"admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicyBinding", Use::Model, false, "v1 v1alpha1"},
    {"kyverno.io/v1", "ClusterPolicy"},
    {"kyverno.io/v1", "Policy", Use::Model, true},
    {"kyverno.io/v2", "PolicyException", Use::Model, true, "v2beta1"},
    {"policies.kyverno.io/v1", "MutatingPolicy", Use::Model, false, "v1beta1 v1alpha1"},
    {"policies.kyverno.io/v1", "ValidatingPolicy", Use::Model, false, "v1beta1 v1alpha1"},
    {"policies.kyverno.io/v1", "ImageValidatingPolicy", Use::Model, false, "v1beta1 v1alpha1"},
    {"policies.kyverno.io/v1", "NamespacedMutatingPolicy", Use::Model, true, "v1beta1 v1alpha1"},
    {"policies.kyverno.io/v1", "NamespacedValidatingPolicy", Use::Model, true, "v1beta1 v1alpha1"},
    {"policies.kyverno.io/v1", "NamespacedImageValidatingPolicy", Use::Model, true, "v1beta1 v1alpha1"},
    {"policies.kyverno.io/v1", "PolicyException", Use::Model, true, "v1beta1 v1alpha1"},
    {"templates.gatekeeper.sh/v1", "ConstraintTemplate"},
    {"mutations.gatekeeper.sh/v1", "Assign"},
    {"mutations.gatekeeper.sh/v1", "AssignMetadata"},
    {"mutations.gatekeeper.sh/v1", "ModifySet"},
    {"mutations.gatekeeper.sh/v1alpha1", "AssignImage"},
    {"v1", "LimitRange"},
    {"v1", "ResourceQuota"},
    {"v1", "ServiceAccount"},
    {"v1", "Service"},
    {"v1", "ConfigMap", Use::Nearby},
    {"networking.k8s.io/v1", "NetworkPolicy"},
    {"networking.k8s.io/v1", "Ingress", Use::Manifests},
    {"networking.k8s.io/v1", "IngressClass", Use::Manifests},
    {"rbac.authorization.k8s.io/v1", "ClusterRole", Use::Manifests},
    {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding"},
    {"rbac.authorization.k8s.io/v1", "Role", Use::Manifests},
    {"rbac.authorization.k8s.io/v1", "RoleBinding"},
    {"policy/v1", "PodDisruptionBudget"},
    {"autoscaling/v2", "HorizontalPodAutoscaler"},
    {"serving.kserve.io/v1alpha1", "ClusterServingRuntime"},
    {"serving.kserve.io/v1alpha1", "ClusterStorageContainer"},
    {"serving.kserve.io/v1alpha1", "ServingRuntime", Use::Model, true},
    {"serving.kserve.io/v1beta1", "InferenceService", Use::Model, true},
    {"serving.kserve.io/v1alpha2", "LLMInferenceServiceConfig", Use::Model, true, "v1alpha1"},
    {"serving.kserve.io/v1alpha2", "LLMInferenceService", Use::Model, true, "v1alpha1"},
    {"serving.knative.dev/v1", "Service", Use::Model, true},
    {"argoproj.io/v1alpha1", "Rollout", Use::Model, true},
    {"kubeflow.org/v1", "PyTorchJob", Use::Model, true},
    {"ray.io/v1", "RayCluster", Use::Model, true},
    {"leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", Use::Model, true},
    {"jobset.x-k8s.io/v1alpha2", "JobSet", Use::Model, true},
    {"keda.sh/v1alpha1", "ScaledObject", Use::Model, true},
    {"monitoring.coreos.com/v1", "PrometheusRule", Use::Alerts, true},
    {"v1", "PodTemplate", Use::Nearby},
    {"batch/v1", "CronJob"},
    {"batch/v1", "Job"},
    {"apps/v1", "DaemonSet"},
    {"apps/v1", "StatefulSet"},
    {"apps/v1", "ControllerRevision"},
    {"apps/v1", "Deployment"},
    {"apps/v1", "ReplicaSet"},
    {"v1", "ReplicationController"},
    {"v1", "Pod"},
    {"v1", "Event", Use::Evidence},
};

bool is_cluster_scoped(const SnapshotKind& kind) {
  const auto* builtin = find_builtin_kind(api_group(kind.api_version), kind.kind);
  return builtin == nullptr ? !kind.is_namespaced : !builtin->namespaced;
}

}  // namespace

std::span<const SnapshotKind> snapshot_kinds() { return k_kinds; }

bool is_extension(const SnapshotKind& kind) {
  const auto group = api_group(kind.api_version);
  return find_builtin_kind(group, kind.kind) == nullptr && kind.use == Use::Model && !group.starts_with("karpenter.");
}

Needs::Needs(const Wanted& wanted) : m_wanted(&wanted) {
  m_namespaces.insert(wanted.namespace_name);
  for (const auto& object : wanted.change) {
    const auto name = name_of(object);
    const auto kind = qualified_kind(name.api_version, name.kind);
    m_namespaces.insert(kind == "Namespace" ? name.name : name.namespace_name);
    m_changed_kinds.insert(kind);
  }
  m_namespaces.erase("");
}

Needs::Reach Needs::reach(const SnapshotKind& kind) const {
  if (m_wanted == nullptr) return Reach::Everywhere;
  const auto purpose = m_wanted->purpose;
  const bool is_changed = m_changed_kinds.contains(qualified_kind(kind.api_version, kind.kind));
  if (kind.use == Use::Evidence && purpose != Wanted::Purpose::Why) return Reach::Nothing;
  if (kind.use == Use::Measurement && !m_wanted->with_measurements) return Reach::Nothing;
  if (kind.use == Use::Devices) return m_wanted->with_devices ? Reach::Everywhere : Reach::Nothing;
  if (kind.use == Use::Alerts) {
    if (purpose == Wanted::Purpose::Drift && is_changed) return Reach::NamedObjects;
    return m_wanted->with_alerts ? Reach::Everywhere : Reach::Nothing;
  }
  if (kind.use == Use::Manifests && !is_changed) return Reach::Nothing;
  if (purpose == Wanted::Purpose::Drift) {
    if (kind.kind == "Namespace" || (!is_cluster_scoped(kind) && !is_extension(kind))) return Reach::Namespaces;
    return is_changed ? Reach::NamedObjects : Reach::Nothing;
  }
  const bool is_about_all = purpose == Wanted::Purpose::Why && m_namespaces.empty();
  return kind.use == Use::Model || is_about_all || is_cluster_scoped(kind) ? Reach::Everywhere : Reach::Namespaces;
}

std::span<const Value> Needs::named_objects() const {
  return m_wanted != nullptr && m_wanted->purpose == Wanted::Purpose::Drift ? m_wanted->change
                                                                            : std::span<const Value>();
}

void Needs::narrow(Coverage& coverage) const {
  for (const auto& each : k_kinds) {
    const auto kind = qualified_kind(each.api_version, each.kind);
    const auto hides = [&](const std::string& name) { return coverage.hides(kind, name); };
    const auto needed = reach(each);
    if (needed == Reach::Nothing || (needed == Reach::Namespaces && std::ranges::none_of(m_namespaces, hides)))
      coverage.forbidden.erase(kind);
  }
}

}  // namespace podfit

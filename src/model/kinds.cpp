#include "model/kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.hpp"

namespace podfit {
namespace {

constexpr auto k_kinds = std::to_array<BuiltinKind>({
    {"", "Binding", "v1", "bindings", true},
    {"", "ComponentStatus", "v1", "componentstatuses", false},
    {"", "ConfigMap", "v1", "configmaps", true},
    {"", "Endpoints", "v1", "endpoints", true},
    {"", "Event", "v1", "events", true},
    {"", "LimitRange", "v1", "limitranges", true},
    {"", "Namespace", "v1", "namespaces", false},
    {"", "Node", "v1", "nodes", false},
    {"", "PersistentVolumeClaim", "v1", "persistentvolumeclaims", true},
    {"", "PersistentVolume", "v1", "persistentvolumes", false},
    {"", "Pod", "v1", "pods", true},
    {"", "PodTemplate", "v1", "podtemplates", true},
    {"", "ReplicationController", "v1", "replicationcontrollers", true},
    {"", "ResourceQuota", "v1", "resourcequotas", true},
    {"", "Secret", "v1", "secrets", true},
    {"", "ServiceAccount", "v1", "serviceaccounts", true},
    {"", "Service", "v1", "services", true},
    {"admissionregistration.k8s.io", "MutatingWebhookConfiguration", "v1", "mutatingwebhookconfigurations", false},
    {"admissionregistration.k8s.io", "ValidatingAdmissionPolicy", "v1", "validatingadmissionpolicies", false},
    {"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding", "v1", "validatingadmissionpolicybindings",
     false},
    {"admissionregistration.k8s.io", "ValidatingWebhookConfiguration", "v1", "validatingwebhookconfigurations", false},
    {"apiextensions.k8s.io", "CustomResourceDefinition", "v1", "customresourcedefinitions", false},
    {"apiregistration.k8s.io", "APIService", "v1", "apiservices", false},
    {"apps", "ControllerRevision", "v1", "controllerrevisions", true},
    {"apps", "DaemonSet", "v1", "daemonsets", true},
    {"apps", "Deployment", "v1", "deployments", true},
    {"apps", "ReplicaSet", "v1", "replicasets", true},
    {"apps", "StatefulSet", "v1", "statefulsets", true},
    {"authentication.k8s.io", "SelfSubjectReview", "v1", "selfsubjectreviews", false},
    {"authentication.k8s.io", "TokenReview", "v1", "tokenreviews", false},
    {"authorization.k8s.io", "LocalSubjectAccessReview", "v1", "localsubjectaccessreviews", true},
    {"authorization.k8s.io", "SelfSubjectAccessReview", "v1", "selfsubjectaccessreviews", false},
    {"authorization.k8s.io", "SelfSubjectRulesReview", "v1", "selfsubjectrulesreviews", false},
    {"authorization.k8s.io", "SubjectAccessReview", "v1", "subjectaccessreviews", false},
    {"autoscaling", "HorizontalPodAutoscaler", "v2,v1", "horizontalpodautoscalers", true},
    {"batch", "CronJob", "v1", "cronjobs", true},
    {"batch", "Job", "v1", "jobs", true},
    {"certificates.k8s.io", "CertificateSigningRequest", "v1", "certificatesigningrequests", false},
    {"coordination.k8s.io", "Lease", "v1", "leases", true},
    {"discovery.k8s.io", "EndpointSlice", "v1", "endpointslices", true},
    {"events.k8s.io", "Event", "v1", "events", true},
    {"flowcontrol.apiserver.k8s.io", "FlowSchema", "v1", "flowschemas", false},
    {"flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration", "v1", "prioritylevelconfigurations", false},
    {"networking.k8s.io", "IngressClass", "v1", "ingressclasses", false},
    {"networking.k8s.io", "Ingress", "v1", "ingresses", true},
    {"networking.k8s.io", "IPAddress", "v1", "ipaddresses", false},
    {"networking.k8s.io", "NetworkPolicy", "v1", "networkpolicies", true},
    {"networking.k8s.io", "ServiceCIDR", "v1", "servicecidrs", false},
    {"node.k8s.io", "RuntimeClass", "v1", "runtimeclasses", false},
    {"policy", "PodDisruptionBudget", "v1", "poddisruptionbudgets", true},
    {"rbac.authorization.k8s.io", "ClusterRoleBinding", "v1", "clusterrolebindings", false},
    {"rbac.authorization.k8s.io", "ClusterRole", "v1", "clusterroles", false},
    {"rbac.authorization.k8s.io", "RoleBinding", "v1", "rolebindings", true},
    {"rbac.authorization.k8s.io", "Role", "v1", "roles", true},
    {"resource.k8s.io", "DeviceClass", "v1", "deviceclasses", false},
    {"resource.k8s.io", "ResourceClaim", "v1", "resourceclaims", true},
    {"resource.k8s.io", "ResourceClaimTemplate", "v1", "resourceclaimtemplates", true},
    {"resource.k8s.io", "ResourceSlice", "v1", "resourceslices", false},
    {"scheduling.k8s.io", "PriorityClass", "v1", "priorityclasses", false},
    {"storage.k8s.io", "CSIDriver", "v1", "csidrivers", false},
    {"storage.k8s.io", "CSINode", "v1", "csinodes", false},
    {"storage.k8s.io", "CSIStorageCapacity", "v1", "csistoragecapacities", true},
    {"storage.k8s.io", "StorageClass", "v1", "storageclasses", false},
    {"storage.k8s.io", "VolumeAttachment", "v1", "volumeattachments", false},
    {"storage.k8s.io", "VolumeAttributesClass", "v1", "volumeattributesclasses", false},
});

struct Removal {
  std::string_view api_version;
  std::string_view kind;  ///< Empty for every kind that no earlier row names.
  std::string_view release;
};

constexpr auto k_removals = std::to_array<Removal>({
    {"admissionregistration.k8s.io/v1beta1", "MutatingWebhookConfiguration", "1.22"},
    {"admissionregistration.k8s.io/v1beta1", "ValidatingWebhookConfiguration", "1.22"},
    {"apiextensions.k8s.io/v1beta1", "", "1.22"},
    {"apiregistration.k8s.io/v1beta1", "", "1.22"},
    {"apps/v1beta1", "", "1.16"},
    {"apps/v1beta2", "", "1.16"},
    {"authentication.k8s.io/v1beta1", "TokenReview", "1.22"},
    {"authorization.k8s.io/v1beta1", "", "1.22"},
    {"autoscaling/v2beta1", "", "1.25"},
    {"autoscaling/v2beta2", "", "1.26"},
    {"batch/v1beta1", "", "1.25"},
    {"batch/v2alpha1", "", "1.21"},
    {"certificates.k8s.io/v1beta1", "CertificateSigningRequest", "1.22"},
    {"coordination.k8s.io/v1beta1", "Lease", "1.22"},
    {"discovery.k8s.io/v1beta1", "", "1.25"},
    {"events.k8s.io/v1beta1", "", "1.25"},
    {"extensions/v1beta1", "Ingress", "1.22"},
    {"extensions/v1beta1", "", "1.16"},
    {"flowcontrol.apiserver.k8s.io/v1beta1", "", "1.26"},
    {"flowcontrol.apiserver.k8s.io/v1beta2", "", "1.29"},
    {"flowcontrol.apiserver.k8s.io/v1beta3", "", "1.32"},
    {"networking.k8s.io/v1beta1", "Ingress", "1.22"},
    {"networking.k8s.io/v1beta1", "IngressClass", "1.22"},
    {"node.k8s.io/v1beta1", "", "1.25"},
    {"policy/v1beta1", "", "1.25"},
    {"rbac.authorization.k8s.io/v1alpha1", "", "1.23"},
    {"rbac.authorization.k8s.io/v1beta1", "", "1.22"},
    {"scheduling.k8s.io/v1alpha1", "PriorityClass", "1.23"},
    {"scheduling.k8s.io/v1beta1", "PriorityClass", "1.22"},
    {"storage.k8s.io/v1beta1", "CSIDriver", "1.22"},
    {"storage.k8s.io/v1beta1", "CSINode", "1.22"},
    {"storage.k8s.io/v1beta1", "CSIStorageCapacity", "1.27"},
    {"storage.k8s.io/v1beta1", "StorageClass", "1.22"},
    {"storage.k8s.io/v1beta1", "VolumeAttachment", "1.22"},
});

std::string preferred_api_version(const BuiltinKind& kind) {
  return fmt::format("{}{}{}", kind.group, kind.group.empty() ? "" : "/", split(kind.versions, ',').front());
}

const BuiltinKind* find_in_any_group(std::string_view kind) {
  const auto* found = std::ranges::find(k_kinds, kind, &BuiltinKind::kind);
  return found != k_kinds.end() ? found : nullptr;
}

/// A custom resource's group must have a dot, so every other group is Kubernetes' own or nobody's.
bool is_own_group(std::string_view group) {
  return group.find('.') == std::string_view::npos ||
         std::ranges::find(k_kinds, group, &BuiltinKind::group) != k_kinds.end();
}

const Removal* find_removal(std::string_view api_version, std::string_view kind) {
  const auto* found = std::ranges::find_if(k_removals, [&](const Removal& removal) {
    return removal.api_version == api_version && (removal.kind.empty() || removal.kind == kind);
  });
  return found != k_removals.end() ? found : nullptr;
}

std::string slip_in_kind(std::string_view kind) {
  std::vector<std::string_view> names;
  for (const auto& known : k_kinds) {
    if (lowercase(known.kind) == lowercase(kind)) return fmt::format("did you mean {}?", quote(known.kind));
    names.push_back(known.kind);
  }
  const auto meant = nearest(kind, names);
  return meant ? fmt::format("did you mean {}?", quote(*meant)) : "";
}

}  // namespace

std::string_view api_group(std::string_view api_version) {
  const auto slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

const BuiltinKind* find_builtin_kind(std::string_view group, std::string_view kind) {
  const auto* found = std::ranges::find_if(
      k_kinds, [&](const BuiltinKind& known) { return known.kind == kind && known.group == group; });
  return found != k_kinds.end() ? found : nullptr;
}

std::optional<UnservedKind> check_served(const Value& object) {
  const auto api_version = object["apiVersion"].text();
  const auto kind = object["kind"].text();
  const auto group = api_group(api_version);
  const auto version = api_version.substr(api_version.find('/') + 1);
  if (!is_own_group(group)) return {};
  const auto* known = find_builtin_kind(group, kind);
  if (known != nullptr && std::ranges::count(split(known->versions, ','), version) > 0) return {};

  const auto* removal = find_removal(api_version, kind);
  // A cluster may switch on an alpha or beta API that is off by default.
  const bool is_prerelease =
      version.find("alpha") != std::string_view::npos || version.find("beta") != std::string_view::npos;
  if (removal == nullptr && is_prerelease && group.ends_with(".k8s.io")) return {};

  UnservedKind unserved{fmt::format("no matches for kind {} in version {}", quote(kind), quote(api_version)), "",
                        "apiVersion"};
  if (known == nullptr) known = find_in_any_group(kind);
  if (removal != nullptr) {
    unserved.hint = fmt::format("removed in Kubernetes {}", removal->release);
    if (known != nullptr) unserved.hint += "; use " + preferred_api_version(*known);
    if (kind == "PodSecurityPolicy") unserved.hint += "; use Pod Security admission";
  } else if (known != nullptr) {
    unserved.hint = fmt::format("did you mean {}?", quote(preferred_api_version(*known)));
  } else {
    unserved.hint = slip_in_kind(kind);
    unserved.field = "kind";
  }
  return unserved;
}

ObjectName name_of(const Value& object) {
  const auto& metadata = object["metadata"];
  const auto& name = metadata["name"].empty() ? metadata["generateName"] : metadata["name"];
  return {object["apiVersion"].str(), object["kind"].str(), metadata["namespace"].str(), name.str()};
}

Value object_named(const ObjectName& name) {
  return Value::object({{"apiVersion", Value::string(name.api_version)}, {"kind", Value::string(name.kind)}})
      .with({"metadata", "name"}, Value::string(name.name))
      .with({"metadata", "namespace"}, Value::string(name.namespace_name));
}

const Value& condition_of(const Value& object, std::string_view type) {
  const auto& conditions = object["status"]["conditions"];
  std::size_t index = 0;
  while (index < conditions.items().size() && conditions.at(index)["type"].text() != type) ++index;
  return conditions.at(index);
}

}  // namespace podfit

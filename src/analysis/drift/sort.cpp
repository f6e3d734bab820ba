#include <fnmatch.h>

#include <algorithm>

#include "analysis/drift/difference.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/objects.hpp"
#include "model/resources.hpp"
#include "model/schema_table.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

using Class = Difference::Class;

/// What a healthy cluster adds to an object. Kinds and patterns are separated by spaces, and `*` is any text.
struct Addition {
  std::string_view kinds;
  std::string_view patterns;
  std::string_view reason;
  std::string_view value = {};  ///< As JSON. If it is set, no other value is harmless.
};

constexpr std::string_view k_default = "a default";
constexpr std::string_view k_by_kubernetes = "set by Kubernetes";
constexpr std::string_view k_by_admission = "added by admission";
constexpr std::string_view k_webhooks = "*WebhookConfiguration ValidatingAdmissionPolicy*";

constexpr Addition k_additions[] = {
    {"*", "metadata.finalizers[] metadata.ownerReferences[]", "a controller's bookkeeping"},
    {"*",
     "metadata.annotations.argocd.argoproj.io/tracking-id metadata.annotations.argocd.argoproj.io/installation-id "
     "metadata.labels.argocd.argoproj.io/instance metadata.labels.app.kubernetes.io/instance "
     "metadata.labels.app.kubernetes.io/managed-by metadata.annotations.meta.helm.sh/* "
     "metadata.labels.*.toolkit.fluxcd.io/name metadata.labels.*.toolkit.fluxcd.io/namespace "
     "metadata.annotations.reconcile.fluxcd.io/* metadata.labels.applyset.kubernetes.io/part-of "
     "metadata.annotations.config.k8s.io/owning-inventory metadata.*.kapp.k14s.io/* "
     "metadata.*.objectset.rio.cattle.io/*",
     "a deployment tool's tracking"},
    {"*", "spec.*metadata.annotations.kubectl.kubernetes.io/restartedAt", "left by kubectl rollout restart"},
    {"*", "metadata.annotations.kubernetes.io/change-cause", "a note for the rollout history"},
    {"Deployment ReplicaSet DaemonSet",
     "metadata.annotations.deployment.kubernetes.io/* metadata.annotations.deprecated.daemonset.template.generation",
     k_by_kubernetes},
    {"Job",
     "spec.selector *metadata.labels.controller-uid *metadata.labels.job-name *metadata.labels.batch.kubernetes.io/*",
     k_by_kubernetes},
    {"Service",
     "spec.clusterIP spec.clusterIPs spec.ipFamilies spec.ipFamilyPolicy spec.healthCheckNodePort "
     "spec.ports[].nodePort",
     "allocated by Kubernetes"},
    {"Service", "spec.externalTrafficPolicy spec.internalTrafficPolicy", k_default, R"("Cluster")"},
    {"Service", "spec.allocateLoadBalancerNodePorts", k_default, "true"},
    {"PersistentVolume PersistentVolumeClaim",
     "spec.volumeName spec.claimRef spec.claimRef.* metadata.annotations.pv.kubernetes.io/* "
     "metadata.annotations.volume.kubernetes.io/* metadata.annotations.volume.beta.kubernetes.io/storage-provisioner",
     "set when the volume was bound"},
    {"PersistentVolumeClaim", "spec.storageClassName", "the default StorageClass"},
    {"PersistentVolumeClaim", "spec.dataSource spec.dataSourceRef", k_default},
    {"Namespace", "spec.finalizers", k_by_kubernetes},
    {"ServiceAccount", "secrets[]", k_by_kubernetes},
    {"Node",
     "spec.podCIDR spec.podCIDRs spec.providerID metadata.annotations.*kubernetes.io/* metadata.labels.kubernetes.io/* "
     "metadata.labels.beta.kubernetes.io/* metadata.labels.node.kubernetes.io/* "
     "metadata.labels.topology.kubernetes.io/*",
     k_by_kubernetes},
    {"Pod", "spec.nodeName", "set by the scheduler"},
    {"Pod", "metadata.annotations.kubernetes.io/limit-ranger metadata.labels.topology.kubernetes.io/*", k_by_admission},
    {"*WebhookConfiguration CustomResourceDefinition APIService", "*.caBundle", "an injected certificate"},

    // The defaults of built-in kinds that the schema table does not describe.
    {"*RoleBinding", "subjects[].apiGroup roleRef.apiGroup", k_default},
    {"NetworkPolicy Endpoints EndpointSlice", "*ports[].protocol", k_default, R"("TCP")"},
    {"NetworkPolicy", "spec.podSelector", k_default, "{}"},
    {"Ingress", "spec.ingressClassName", "the default IngressClass"},
    {"HorizontalPodAutoscaler", "spec.minReplicas", k_default, "1"},
    {"HorizontalPodAutoscaler", "spec.behavior.*.selectPolicy", k_default, R"("Max")"},
    {"HorizontalPodAutoscaler", "spec.behavior.scaleUp.stabilizationWindowSeconds", k_default, "0"},
    {"HorizontalPodAutoscaler", "spec.behavior.scaleUp.policies", k_default,
     R"([{"periodSeconds":15,"type":"Pods","value":4},{"periodSeconds":15,"type":"Percent","value":100}])"},
    {"HorizontalPodAutoscaler", "spec.behavior.scaleDown.policies", k_default,
     R"([{"periodSeconds":15,"type":"Percent","value":100}])"},
    {"HorizontalPodAutoscaler", "spec.metrics", k_default,
     R"([{"resource":{"name":"cpu","target":{"averageUtilization":80,"type":"Utilization"}},"type":"Resource"}])"},
    {k_webhooks, "*.failurePolicy", k_default, R"("Fail")"},
    {k_webhooks, "*.matchPolicy", k_default, R"("Equivalent")"},
    {k_webhooks, "*.namespaceSelector *.objectSelector", k_default, "{}"},
    {k_webhooks, "*.reinvocationPolicy", k_default, R"("Never")"},
    {k_webhooks, "*.timeoutSeconds", k_default, "10"},
    {k_webhooks, "*ules[].scope", k_default, R"("*")"},
    {"*WebhookConfiguration CustomResourceDefinition APIService", "*.service.port", k_default, "443"},
    {"CustomResourceDefinition", "spec.conversion.strategy", k_default, R"("None")"},
    {"CustomResourceDefinition", "spec.names.listKind spec.names.singular", k_default},
};

/// With the schema's kinds, those of which every default is known.
constexpr std::string_view k_kinds_with_known_defaults =
    "ConfigMap *Role *RoleBinding NetworkPolicy Ingress HorizontalPodAutoscaler *WebhookConfiguration "
    "CustomResourceDefinition APIService Node";

constexpr std::string_view k_appliers =
    "kubectl-client-side-apply kubectl-create kubectl-last-applied before-first-apply helm helm-controller "
    "kustomize-controller argocd-controller argocd-application-controller";

bool matches(std::string_view patterns, const std::string& text) {
  return std::ranges::any_of(split(patterns, ' '), [&](std::string_view pattern) {
    if (pattern.find('*') == std::string_view::npos) return pattern == text;
    std::string glob;
    for (const char each : pattern) glob.append(each == '[' ? "\\" : "") += each;
    return ::fnmatch(glob.c_str(), text.c_str(), 0) == 0;
  });
}

/// What Go leaves out when it writes a field that may be empty.
bool is_zero(const Value& value) {
  if (value.is_object()) return std::ranges::all_of(value.members(), is_zero, &Member::value);
  return value.empty() || value.is_false() || (!value.is_string() && value.text() == "0");
}

/// How many of the values of `object` the set names.
std::size_t overlap(const Value& fields, const Value& object) {
  if (!object.is_object()) return fields && object ? 1 : 0;
  std::size_t count = 0;
  for (const auto& [key, value] : object.members()) count += overlap(fields["f:" + key], value);
  return count;
}

/// The managers through which manifests reach this object. Where no well-known tool has written it, that is the one
/// that owns the most of what the manifest says, unless it is one of kubectl's editing commands.
std::vector<const FieldManager*> find_appliers(const Compared& object) {
  std::vector<const FieldManager*> found;
  const FieldManager* likeliest = nullptr;
  std::size_t most = 0;
  for (const auto& manager : object.fields.managers()) {
    if (!manager.subresource.empty() || manager.is_kubernetes()) continue;
    if (matches(k_appliers, manager.name) || (manager.name == "kubectl" && manager.operation == "Apply") ||
        manager.fields["f:metadata"]["f:annotations"]["f:kubectl.kubernetes.io/last-applied-configuration"]) {
      found.push_back(&manager);
    }
    const auto owned = overlap(manager.fields, object.written);
    if (owned <= most || (manager.name.starts_with("kubectl") && manager.name != "kubectl-replace")) continue;
    most = owned;
    likeliest = &manager;
  }
  if (found.empty() && likeliest != nullptr) found.push_back(likeliest);
  return found;
}

class Sorter {
 public:
  Sorter(const Compared& object, const std::string& autoscaler)
      : m_object(object),
        m_autoscaler(autoscaler),
        m_kind(qualified_kind(object.written["apiVersion"].text(), object.written["kind"].text())),
        m_is_custom(m_kind != object.written["kind"].text()),
        m_knows_defaults(schema::struct_of(object.written) != nullptr ||
                         (!m_is_custom && matches(k_kinds_with_known_defaults, m_kind))),
        m_pod_spec(is_workload_kind(m_kind) ? to_string(pod_spec_path_of(object.written)) + '.' : ""),
        m_appliers(find_appliers(object)) {}

  void sort(Difference& each) const {
    if (each.means_the_same) return set(each, Class::Harmless, each.written ? "the same amount" : k_default);
    const auto owners = each.live ? m_object.fields.owners(each.live_path) : std::vector<FieldOwner>();
    const auto editor = std::ranges::find_if(owners, [&](const FieldOwner& it) { return !is_applier(*it.manager); });
    const auto* owner = owners.empty() ? nullptr : (editor != owners.end() ? &*editor : owners.data());
    if (owner != nullptr) each.manager = *owner->manager;
    if (const auto reason = excuse(each); !reason.empty()) return set(each, Class::Harmless, reason);

    if (!each.live) {
      sort_removal(each);
    } else if (each.written && each.wanted) {
      sort_change(each, owner);
    } else {
      sort_addition(each, owner);
    }
    const auto live_version = m_object.live["apiVersion"];
    if (each.sorted_as == Class::LiveDrift && live_version != m_object.written["apiVersion"] &&
        !each.pattern.starts_with("metadata.")) {
      set(each, Class::NotEvaluated,
          "the cluster gave it as " + live_version.str() + ", which may be spelled otherwise");
    }
  }

 private:
  static void set(Difference& each, Class sorted_as, std::string_view reason) {
    each.sorted_as = sorted_as;
    each.reason = reason;
  }

  bool is_applier(const FieldManager& manager) const { return std::ranges::count(m_appliers, &manager) > 0; }
  bool is_in_pod_spec(const Difference& each) const {
    return !m_pod_spec.empty() && each.pattern.starts_with(m_pod_spec);
  }
  static bool was_applied(const Difference& each) { return each.applied && each.applied.origin() == nullptr; }

  std::string by(const Difference& each) const {
    if (each.manager) return " by " + each.manager->str();
    return m_object.fields.empty() ? "" : "; no manager is recorded";
  }

  /// Why it is harmless whoever made it; empty if it may not be.
  std::string excuse(const Difference& each) const {
    if (each.pattern == "spec.replicas") {
      if (!m_autoscaler.empty()) return "scaled by " + m_autoscaler;
      if (each.manager && each.manager->is_kubernetes() && each.manager->subresource == "scale")
        return "scaled by a HorizontalPodAutoscaler";
    }
    if (m_kind == "ClusterRole" && m_object.live["aggregationRule"] && each.pattern.starts_with("rules"))
      return "aggregated by Kubernetes";
    if (m_kind == "Node" && each.pattern.starts_with("spec.taints") && !each.written) {
      const auto is_condition = [](const Value& taint) {
        return taint["key"].text().starts_with("node.kubernetes.io/");
      };
      if (each.live.is_array() ? std::ranges::all_of(each.live.items(), is_condition) : is_condition(each.live))
        return std::string(k_by_kubernetes);
    }
    if (m_kind == "NetworkPolicy" && each.pattern == "spec.policyTypes" && each.written.empty()) {
      const bool is_usual = each.live.contains("Egress") != m_object.live["spec"]["egress"].empty();
      if (is_usual && each.live.contains("Ingress")) return std::string(k_default);
    }
    // This old spelling of serviceAccountName follows it.
    if (is_in_pod_spec(each) && each.pattern.ends_with(".serviceAccount") && !each.written)
      return std::string(k_default);
    // Charts write an empty string where the server or a controller is to fill a value in.
    if (!each.live || (each.written && !is_zero(each.written))) return {};
    for (const auto& [kinds, patterns, reason, value] : k_additions) {
      if ((kinds == "*" || !m_is_custom) && matches(kinds, m_kind) && matches(patterns, each.pattern) &&
          (value.empty() || parse_json(value).value_or(Value()) == each.live)) {
        return std::string(reason);
      }
    }
    return {};
  }

  void sort_removal(Difference& each) const {
    if (!each.written) return set(each, Class::Harmless, "a default that the live object has no use for");
    // An empty entry of a map or a list is kept, and an empty selector selects everything.
    const bool counts_when_empty = each.wanted.is_string()
                                       ? matches("*abels.* *nnotations.* *elector.* data.* *[]", each.pattern)
                                       : matches("*[] *[].*Selector", each.pattern);
    const bool has_schema = schema::struct_of(m_object.written) != nullptr;
    if (!each.wanted || (!has_schema && !counts_when_empty && is_zero(each.wanted)))
      return set(each, Class::Harmless, "the server leaves it out");
    if (m_kind == "Pod" && each.pattern.starts_with("spec.schedulingGates"))
      return set(each, Class::Harmless, "the gate was lifted");
    each.apply_undoes = true;
    each.is_unapplied = m_object.applied && !was_applied(each);
    if (each.is_unapplied) return set(each, Class::LiveDrift, "new in the manifest, and not applied yet");
    // Whoever shortens an atomic list comes to own it.
    const auto owners = each.is_in_replaced ? m_object.fields.owners(each.live_path) : std::vector<FieldOwner>();
    if (!owners.empty() && !is_applier(*owners.front().manager)) each.manager = *owners.front().manager;
    if (each.manager) return set(each, Class::LiveDrift, "removed" + by(each));
    set(each, Class::LiveDrift, m_object.applied ? "removed" : "removed, or not applied yet");
    if (m_is_custom && !each.pattern.starts_with("metadata.")) each.reason += ", or pruned by the CRD's schema";
  }

  void sort_change(Difference& each, const FieldOwner* owner) const {
    const std::string verb = each.change == Difference::Change::Reordered ? "reordered" : "changed";
    const bool by_applier = owner != nullptr && is_applier(*owner->manager);
    const bool is_as_applied = each.applied && each.applied == each.live;
    each.apply_undoes = true;
    // One edit makes its author the owner of a whole atomic list, so the annotation knows better.
    if (is_as_applied && (by_applier || owner == nullptr || !owner->is_exact)) return set_unapplied(each, by_applier);
    if (!by_applier) return set(each, Class::LiveDrift, verb + by(each));
    if (each.applied != each.wanted) return set_unapplied(each, true);
    set(each, Class::LiveDrift, "rewritten when it was applied" + by(each) + ", as a mutating webhook does");
  }

  void set_unapplied(Difference& each, bool by_applier) const {
    each.is_unapplied = true;
    if (!by_applier) each.manager.reset();
    const std::string lead = each.written ? "the manifest is newer" : "the manifest no longer has it";
    set(each, Class::LiveDrift, lead + (each.manager ? "; last applied" + by(each) : ", and is not applied yet"));
  }

  /// The manifest does not write it, and the live value is not its default.
  void sort_addition(Difference& each, const FieldOwner* owner) const {
    const bool by_applier = owner != nullptr && is_applier(*owner->manager);
    const bool was_sent = by_applier && owner->is_exact && owner->manager->operation == "Apply";
    each.apply_undoes = each.is_in_replaced || was_applied(each) || was_sent;
    if (each.pattern == "metadata.deletionTimestamp") return set(each, Class::LiveDrift, "it is being deleted");
    if (was_sent || (was_applied(each) && (by_applier || (owner == nullptr && each.applied == each.live))))
      return set_unapplied(each, by_applier);
    if (owner != nullptr && (owner->manager->is_kubernetes() || owner->manager->subresource == "status"))
      return set(each, Class::Harmless, "set" + by(each));

    const std::string verb = each.wanted ? "changed from its default" : "added";
    const bool is_edit = owner != nullptr && !by_applier;
    if (!is_edit && each.wanted && each.pattern.ends_with("].imagePullPolicy") && each.live.text() != "Never") {
      const bool is_stale = each.wanted.text() == "Always";
      return set(each, is_stale ? Class::ConsequentialDefault : Class::Harmless, "the default of an earlier image tag");
    }
    // Little of a Pod's spec can change, so what nobody sent has been there since its admission.
    const bool is_unsent = owner == nullptr || (by_applier && !owner->is_exact) || is_usual_toleration(each);
    if (m_kind == "Pod" && is_in_pod_spec(each) && is_unsent && !each.pattern.starts_with("spec.ephemeralContainers")) {
      const bool matters = each.pattern.ends_with("ontainers[]") || is_device_limit(each);
      return set(each, matters ? Class::ConsequentialDefault : Class::Harmless, k_by_admission);
    }
    if (is_edit || each.pattern == "spec.replicas") return set(each, Class::LiveDrift, verb + by(each));
    if (owner == nullptr && !m_object.fields.empty()) {
      if (is_in_pod_spec(each)) return set(each, Class::ConsequentialDefault, "added by admission: no manager owns it");
      return set(each, Class::Harmless, "filled in by the server: no manager owns it");
    }

    const bool may_be_default =
        !m_knows_defaults && !each.pattern.starts_with("metadata.") && !each.pattern.ends_with("[]");
    if (may_be_default && by_applier) return set(each, Class::Harmless, "taken for a default: it came with the apply");
    if (may_be_default) return set(each, Class::NotEvaluated, "without managedFields, a default looks like an edit");
    if (by_applier && !m_object.applied) return set_unapplied(each, true);
    set(each, Class::LiveDrift, verb + by(each));
  }

  static bool is_device_limit(const Difference& each) {
    const auto* name = std::get_if<std::string>(&each.live_path.back());
    return name != nullptr && each.pattern.ends_with(".resources.limits." + *name) && is_extended_resource(*name) &&
           !quantity_of(each.live).is_zero();
  }

  static bool is_usual_toleration(const Difference& each) {
    return each.pattern == "spec.tolerations[]" && each.live["key"].text().starts_with("node.kubernetes.io/");
  }

  const Compared& m_object;
  const std::string& m_autoscaler;
  std::string m_kind;
  bool m_is_custom;
  bool m_knows_defaults;
  std::string m_pod_spec;  ///< How the patterns of a pod's spec start; empty for a kind that has none.
  std::vector<const FieldManager*> m_appliers;
};

}  // namespace

void sort_differences(const Compared& object, const std::string& autoscaler, std::vector<Difference>& differences) {
  const Sorter sorter(object, autoscaler);
  for (auto& each : differences) sorter.sort(each);
}

}  // namespace podfit

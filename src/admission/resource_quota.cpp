#include "admission/resource_quota.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/plugin.hpp"
#include "admission/quota_used.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_class_infix = ".storageclass.storage.k8s.io/";

/// The kinds that a quota may count by their plural alone.
constexpr std::pair<std::string_view, std::string_view> k_core_kinds[] = {
    {"configmaps", "ConfigMap"},
    {"persistentvolumeclaims", "PersistentVolumeClaim"},
    {"replicationcontrollers", "ReplicationController"},
    {"resourcequotas", "ResourceQuota"},
    {"secrets", "Secret"},
    {"services", "Service"}};

/// The other kinds whose count is worked out for a quota that the cluster has not counted yet.
constexpr std::string_view k_other_kinds[] = {"Deployment", "ReplicaSet",     "StatefulSet",         "DaemonSet", "Job",
                                              "CronJob",    "ServiceAccount", "PodDisruptionBudget", "LimitRange"};

bool crosses_namespaces(const PodSpec& spec) {
  const auto any = [](const std::vector<PodTerm>& terms) {
    return std::ranges::any_of(terms, &PodTerm::names_namespaces);
  };
  return any(spec.affinity) || any(spec.anti_affinity) || any(spec.preferred_pods);
}

bool in_scope(const QuotaUsage& usage, std::string_view scope, const Value& expression) {
  const auto selects = [&](Symbol name) {
    return expression ? Requirement::decode(expression).matches(name.empty() ? nullptr : &name) : !name.empty();
  };
  if (scope == "VolumeAttributesClass")
    return usage.amounts.contains("persistentvolumeclaims") && selects(usage.attributes_class);
  if (usage.pod == nullptr) return false;
  if (scope == "Terminating" || scope == "NotTerminating") return usage.pod->has_deadline == (scope == "Terminating");
  if (scope == "BestEffort" || scope == "NotBestEffort") return usage.pod->best_effort == (scope == "BestEffort");
  if (scope == "PriorityClass") return selects(usage.pod->priority_class);
  return scope == "CrossNamespacePodAffinity" && crosses_namespaces(*usage.pod);
}

bool applies(const Value& quota, const QuotaUsage& usage) {
  const auto& spec = quota["spec"];
  return std::ranges::all_of(spec["scopes"].items(),
                             [&](const Value& scope) { return in_scope(usage, scope.text(), {}); }) &&
         std::ranges::all_of(spec["scopeSelector"]["matchExpressions"].items(),
                             [&](const Value& each) { return in_scope(usage, each["scopeName"].text(), each); });
}

ResourceList count_usage(const Cluster& cluster, const Value& quota, Symbol namespace_name) {
  ResourceList total;
  for (const auto shape : cluster.shapes_in(namespace_name)) {
    const auto usage = QuotaUsage::of_pod(namespace_name, *cluster.shape(shape).spec);
    if (!applies(quota, usage)) continue;
    for (const auto pod : cluster.pods_of(shape)) {
      if (cluster.pod(pod).exists()) add_to(total, usage.amounts);
      if (cluster.pod(pod).phase == Pod::Phase::Finished) total["count/pods"] += Quantity::of(1);
    }
  }
  const auto count = [&](std::string_view kind) {
    for (const auto& object : cluster.objects().list(kind, namespace_name.text())) {
      if (const auto usage = QuotaUsage::of_object(object); applies(quota, usage)) add_to(total, usage.amounts);
    }
  };
  for (const auto& entry : k_core_kinds) count(entry.second);
  std::ranges::for_each(k_other_kinds, count);
  return total;
}

NamespacedName key_of(const Value& quota) {
  return {Symbol(quota["metadata"]["namespace"].text()), Symbol(quota["metadata"]["name"].text())};
}

/// The cluster's own figures are trusted, since it also counts what a snapshot leaves out. The rest are counted here.
const ResourceList& used_of(Cluster& cluster, const Value& quota) {
  const auto key = key_of(quota);
  const auto* known = cluster.quota_usage(key);
  const auto& hard = quota["spec"]["hard"].members();
  const auto has_all = [&](const ResourceList& list) {
    return std::ranges::all_of(hard, [&](const Member& each) { return list.contains(each.key); });
  };
  if (known != nullptr && has_all(*known)) return *known;
  auto used = known != nullptr ? *known : resource_list(quota["status"]["used"]);
  if (!has_all(used)) {
    auto counted = count_usage(cluster, quota, key.first);
    for (const auto& each : hard) used.try_emplace(each.key, counted[each.key]);
  }
  cluster.set_quota_usage(key, std::move(used));
  return *cluster.quota_usage(key);
}

void add_service_usage(const Value& spec, ResourceList& amounts) {
  const auto type = spec["type"].text();
  if (type == "LoadBalancer") amounts["services.loadbalancers"] = Quantity::of(1);
  if (type != "LoadBalancer" && type != "NodePort") return;
  const bool allocates = type == "NodePort" || !spec["allocateLoadBalancerNodePorts"].is_false();
  const auto takes_port = [&](const Value& port) { return allocates || port["nodePort"].integer_or(0) != 0; };
  amounts["services.nodeports"] = Quantity::of(std::ranges::count_if(spec["ports"].items(), takes_port));
}

}  // namespace

QuotaUsage QuotaUsage::of_pod(Symbol namespace_name, const PodSpec& spec) {
  QuotaUsage usage{namespace_name, {{"pods", Quantity::of(1)}, {"count/pods", Quantity::of(1)}}, &spec};
  const auto is_basic = [](std::string_view name) {
    return name == "cpu" || name == "memory" || name == "ephemeral-storage";
  };
  for (const auto& [name, quantity] : spec.requests) {
    if (is_basic(name) || is_huge_pages(name)) usage.amounts[name] = quantity;
    if (is_basic(name) || !may_overcommit(name)) usage.amounts["requests." + name] = quantity;
  }
  for (const auto& [name, quantity] : spec.limits) {
    if (is_basic(name)) usage.amounts["limits." + name] = quantity;
  }
  return usage;
}

QuotaUsage QuotaUsage::of_object(const Value& object, const Value& old) {
  const auto name = name_of(object);
  const auto group = api_group(name.api_version);
  QuotaUsage usage{Symbol(name.namespace_name), {}};
  const auto* builtin = find_builtin_kind(group, name.kind);
  if (builtin == nullptr) return usage;
  auto& amounts = usage.amounts;
  amounts[fmt::format("count/{}{}{}", builtin->plural, group.empty() ? "" : ".", group)] = Quantity::of(1);
  for (const auto& [plural, kind] : k_core_kinds) {
    if (kind == name.kind) amounts[std::string(plural)] = Quantity::of(1);
  }
  if (name.kind == "Service") add_service_usage(object["spec"], amounts);
  if (name.kind == "PersistentVolumeClaim") {
    usage.attributes_class = Symbol(object["spec"]["volumeAttributesClassName"].text());
    amounts["requests.storage"] = quantity_of(object["spec"]["resources"]["requests"]["storage"]);
    if (const auto& class_name = storage_class_name(object); !class_name.empty()) {
      for (const auto* key : {"requests.storage", "persistentvolumeclaims"}) {
        amounts[fmt::format("{}{}{}", class_name.text(), k_class_infix, key)] = amounts[key];
      }
    }
  }
  if (old) {
    for (const auto& [key, quantity] : of_object(old).amounts) amounts[key] -= quantity;
  }
  return usage;
}

std::vector<Refusal> check_quotas(Cluster& cluster, const QuotaUsage& usage, const Value& object) {
  std::vector<Refusal> refusals;
  for (const auto& quota : cluster.objects().list("ResourceQuota", usage.namespace_name.text())) {
    if (!applies(quota, usage)) continue;
    const auto& used = used_of(cluster, quota);
    Refusal refusal{"ResourceQuota", {}};
    std::vector<std::string> lists[3];
    for (const auto& [key, asked] : usage.amounts) {
      const auto& written = quota["spec"]["hard"][key];
      if (!written || asked <= Quantity()) continue;
      const auto hard = quantity_of(written);
      const auto& held = used.at(key);
      if (held + asked <= hard) continue;
      lists[0].push_back(key + '=' + asked.str());
      lists[1].push_back(key + '=' + held.str());
      lists[2].push_back(key + '=' + hard.str());
      const auto sums =
          fmt::format("{} used + {} asked is over the hard limit of {}", held.str(), asked.str(), hard.str());
      refusal.culprits.push_back({written, sums});
      refusal.facts.push_back({name_of(quota).str(), fmt::format("{}: {}", key, sums)});
      refusal.bounds.push_back({name_of(quota), "hard", key, {}, written, asked, held});
    }
    if (refusal.bounds.empty()) continue;
    refusal.message = forbidden(object, fmt::format("exceeded quota: {}, requested: {}, used: {}, limited: {}",
                                                    quota["metadata"]["name"].text(), join(lists[0], ","),
                                                    join(lists[1], ","), join(lists[2], ",")));
    refusals.push_back(std::move(refusal));
  }
  return refusals;
}

ResourceList quota_used(Cluster& cluster, const Value& quota) { return used_of(cluster, quota); }

bool has_quotas(const Cluster& cluster, Symbol namespace_name) {
  return !cluster.objects().list("ResourceQuota", namespace_name.text()).empty();
}

void charge_quotas(Cluster& cluster, const PodShape& pod, int sign) {
  if (has_quotas(cluster, pod.namespace_name))
    charge_quotas(cluster, QuotaUsage::of_pod(pod.namespace_name, *pod.spec), sign);
}

void charge_quotas(Cluster& cluster, const QuotaUsage& usage, int sign) {
  for (const auto& quota : cluster.objects().list("ResourceQuota", usage.namespace_name.text())) {
    if (!applies(quota, usage)) continue;
    auto used = used_of(cluster, quota);
    for (auto& [key, held] : used) {
      if (const auto* amount = find_in(usage.amounts, key)) held = std::max(held + amount->times(sign), Quantity());
    }
    cluster.set_quota_usage(key_of(quota), std::move(used));
  }
}

/// A quota on CPU or memory makes every container state that value, unless the pod has resources of its own.
void admission::check_quota_constraints(Request& request) {
  const auto quotas = request.cluster.objects().list("ResourceQuota", request.namespace_name);
  const auto& pod_level = request.spec()["resources"];
  if (quotas.empty() || !pod_level["requests"].empty() || !pod_level["limits"].empty()) return;
  const auto spec = PodSpec::decode(request.object);
  auto containers = all_containers(request.spec());
  std::ranges::sort(containers, {}, [](const Value& each) { return each["name"].text(); });

  for (const auto& quota : quotas) {
    if (!applies(quota, {{}, {}, &spec})) continue;
    Refusal refusal{"ResourceQuota", {}};
    std::vector<std::string> parts;
    for (const std::string_view key :
         {"cpu", "limits.cpu", "limits.memory", "memory", "requests.cpu", "requests.memory"}) {
      const auto& written = quota["spec"]["hard"][key];
      if (!written) continue;
      const auto* side = key.starts_with("limits.") ? "limits" : "requests";
      const auto resource = key.substr(key.find('.') + 1);
      std::vector<std::string> lacking;
      for (const auto& container : containers) {
        if (container["resources"][side][resource]) continue;
        lacking.push_back(container["name"].str());
        refusal.culprits.push_back({container["name"], fmt::format("has no resources.{}.{}, which {} counts", side,
                                                                   resource, name_of(quota).str())});
        refusal.bounds.push_back({name_of(quota), "required", std::string(key), lacking.back(), written});
      }
      if (!lacking.empty()) parts.push_back(fmt::format("{} for: {}", key, join(lacking, ",")));
    }
    if (parts.empty()) continue;
    refusal.message = forbidden(request.object, fmt::format("failed quota: {}: must specify {}",
                                                            quota["metadata"]["name"].text(), join(parts, "; ")));
    request.refusals.push_back(std::move(refusal));
  }
}

}  // namespace podfit

#include "analysis/gpu/guards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit::gpu {
namespace {

struct NamespaceUse {
  std::int64_t pods = 0;
  std::set<std::string> resources;
  std::set<std::string> counting_keys;  ///< Any of them in a quota bounds it.
};

}  // namespace

bool keeps_pods_off(const Taint& taint) {
  return taint.effect != TaintEffect::PreferNoSchedule && !taint.key.text().starts_with("node.kubernetes.io/");
}

bool is_gpu_resource(std::string_view name) {
  return is_extended_resource(name) && (name.starts_with("nvidia.com/") || name.find("gpu") != k_nowhere);
}

void find_untainted(const Cluster& cluster, std::span<const NodeLedger> nodes, std::vector<Finding>& findings) {
  struct Open {
    std::vector<std::string> nodes;
    std::vector<std::string> strangers;
  };
  std::map<std::string, Open> pools;
  for (const auto& node : nodes) {
    if (std::ranges::any_of(cluster.nodes()[node.node].taints, keeps_pods_off)) continue;
    auto& open = pools[node.pool];
    open.nodes.push_back(node.name);
    for (const auto pod : cluster.pods_on(node.node)) {
      const auto owner = cluster.shape_of(pod).owner_kind.text();
      if (owner != "DaemonSet" && owner != "Node" && std::ranges::count(node.tenants, pod, &Tenant::pod) == 0)
        open.strangers.push_back(cluster.full_name(pod));
    }
  }
  for (auto& [pool, open] : pools) {
    Finding finding{
        .rule = "gpu-node-untainted",
        .severity = open.strangers.empty() ? Severity::Note : Severity::Warning,
        .message = fmt::format("{}no taint keeps pods that need no GPU off {}",
                               pool.empty() ? "" : "pool " + pool + ": ", abridged(open.nodes, 2)),
        .details = {{"Such pods take the CPU and memory that a GPU pod needs beside its card, which then stands idle. "
                     "They also keep an autoscaler from removing the node."}},
        .help = "taint the nodes with nvidia.com/gpu=present:NoSchedule, once the GPU pods tolerate that",
        .key = pool};
    std::ranges::sort(open.strangers);
    if (!open.strangers.empty()) finding.details.push_back({fmt::format("There now: {}.", abridged(open.strangers))});
    findings.push_back(std::move(finding));
  }
}

void find_unbounded_namespaces(const Cluster& cluster, std::span<const NodeLedger> nodes, std::string_view only,
                               std::vector<Finding>& findings) {
  std::map<std::string, NamespaceUse> uses;
  for (const auto& node : nodes) {
    for (const auto& tenant : node.tenants) {
      if (!only.empty() && tenant.namespace_name != only) continue;
      auto& use = uses[tenant.namespace_name];
      ++use.pods;
      for (const auto& [name, amount] : cluster.spec_of(tenant.pod).requests) {
        if ((name != node.memory_resource && !is_gpu_resource(name)) || amount.is_zero()) continue;
        use.resources.insert(name);
        use.counting_keys.insert("requests." + name);
      }
      if (node.scheme == Scheme::Hami)
        use.counting_keys.insert({"limits.nvidia.com/gpumem", "limits.nvidia.com/gpucores"});
    }
  }
  for (const auto& [name, use] : uses) {
    if (use.resources.empty()) continue;
    Detail idle{"A quota counts an extended resource only under requests., so these keys bound nothing:"};
    bool is_bounded = false;
    for (const auto& quota : cluster.objects().list("ResourceQuota", name)) {
      for (const auto& [key, value] : quota["spec"]["hard"].members()) {
        is_bounded = is_bounded || use.counting_keys.contains(key);
        if (use.resources.contains(key.starts_with("limits.") ? key.substr(key.find('.') + 1) : key))
          idle.rows.push_back({"ResourceQuota " + quota["metadata"]["name"].str(), key});
      }
    }
    if (is_bounded) continue;
    const ObjectName object{"v1", "Namespace", "", name};
    if (cluster.coverage().hides("ResourceQuota", name)) {
      findings.push_back({"not-evaluated", Severity::Note, object.str() + ": its quotas could not be listed", object});
      continue;
    }
    Finding finding{.rule = "gpu-quota-missing",
                    .severity = idle.rows.empty() ? Severity::Note : Severity::Warning,
                    .message = fmt::format(
                        "{}: it has {} on GPUs, and {}", object.str(), counted(use.pods, "pod"),
                        cluster.may_hide("ResourceQuota") ? "the snapshot shows no quota on them" : "no quota on them"),
                    .object = object,
                    .details = {{"One job or one autoscaler there can take every free card of the cluster."}},
                    .help = fmt::format("add a ResourceQuota with the key requests.{}", *use.resources.begin())};
    if (!idle.rows.empty()) finding.details.push_back(std::move(idle));
    findings.push_back(std::move(finding));
  }
}

}  // namespace podfit::gpu

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "analysis/alerts/alert.hpp"
#include "base/text.hpp"
#include "usage/patterns.hpp"

namespace podfit::alerts {
namespace {

/// kube-state-metrics also turns `nodePool` into `node_pool`.
std::string exported_label(std::string_view key) {
  std::string text = "label_";
  for (const char each : sanitized(key)) {
    const auto last = static_cast<unsigned char>(text.back());
    if (std::isupper(static_cast<unsigned char>(each)) != 0 && last != '_' && std::isupper(last) == 0) text += '_';
    text += each;
  }
  return lowercase(text);
}

class CapacityAlerts {
 public:
  explicit CapacityAlerts(const Fitting& fitting)
      : m_fitting(fitting), m_traits(fitting.traits), m_inventory(fitting.inventory) {
    m_resources.insert(m_resources.end(), m_traits.gpu_resources.begin(), m_traits.gpu_resources.end());
    for (const auto& key : m_traits.pool_labels) {
      // A label of nodes that are not there now cannot be seen, so one that is seen vouches for the others.
      m_sees_pools |= !m_inventory.is_known() || m_inventory.shows_label("kube_node_labels", exported_label(key));
    }
  }

  std::vector<Alert> all() const {
    std::vector<Alert> alerts = {node_saturated(), pool_saturated()};
    if (m_traits.has_karpenter_limits) alerts.push_back(karpenter_limit());
    alerts.push_back(unschedulable());
    if (m_traits.is_autoscaled()) alerts.push_back(node_churn());
    if (m_traits.has_hpas) alerts.push_back(replica_churn());
    return alerts;
  }

 private:
  Record requested() const {
    return {"podfit:node:requests",
            fmt::format("sum by (node, resource) (\n  {}\n)", indented(m_fitting.held_requests(m_resources)))};
  }

  Record allocatable() const {
    std::vector<std::string> names;
    names.reserve(m_resources.size());
    for (const auto& each : m_resources) names.push_back(sanitized(each));
    const auto vector = selecting("kube_node_status_allocatable", "resource=~" + usage::any_of_literal(names));
    return {"podfit:node:allocatable",
            fmt::format("max by (node, resource) ({}) > 0", m_fitting.state(vector, {"node"}))};
  }

  std::string lacking_requests() const {
    return m_fitting.lacking(
        {"kube_pod_container_resource_requests", "kube_node_status_allocatable", "kube_pod_status_phase"});
  }

  Alert node_saturated() const {
    return {
        .name = "PodfitNodeSaturated",
        .why = std::string("A node whose CPU or memory is all requested has no room for a DaemonSet's next pod, nor "
                           "for a pod that must run there.") +
               (m_traits.is_autoscaled() ? " An autoscaler packs nodes on purpose, so this only informs." : ""),
        .expression = R"(podfit:node:requests{resource=~"cpu|memory"} / podfit:node:allocatable > 0.95)",
        .duration = "30m",
        .severity = m_traits.is_autoscaled() ? "info" : "warning",
        .summary =
            "Pods request {{ $value | humanizePercentage }} of the {{ $labels.resource }} of {{ $labels.node }}.",
        .advice = "Run podfit capacity to see what is free, and where.",
        .records = {requested(), allocatable()},
        .obstacle = lacking_requests()};
  }

  /// 1 for each node, with its `pool` if that shows.
  Record pools() const {
    std::string text;
    for (const auto& key : m_sees_pools ? m_traits.pool_labels : std::vector<std::string>()) {
      const auto label = exported_label(key);
      const auto nodes = m_fitting.state(selecting("kube_node_labels", label + R"(!="")"), {"node"});
      text += fmt::format("topk by (node) (1, group by (node, pool) (\n  {}\n))\nor on (node) ",
                          relabelled(nodes, "pool", label));
    }
    return {"podfit:node:pool", text + "group by (node) (podfit:node:allocatable)"};
  }

  static std::string by_pool(std::string_view record, const std::string& matchers) {
    return fmt::format("sum by (pool, resource) ({} * on (node) group_left (pool) {})", record,
                       matchers.empty() ? "podfit:node:pool" : selecting("podfit:node:pool", matchers));
  }

  /// The shares of the pools that can grow, each of what it would have at its largest.
  std::string shares_of_ceilings() const {
    std::string text;
    for (const auto& [pool, amounts] : m_traits.ceilings) {
      for (const auto& resource : m_resources) {
        const auto amount = amount_of(amounts, Symbol(resource));
        if (amount == 0) continue;
        const auto matchers = fmt::format("pool={},resource={}", quote(pool), quote(sanitized(resource)));
        text += fmt::format(
            "\n  or {} / {}", selecting("podfit:pool:requests", matchers),
            resource == "cpu" ? fmt::format("{}", static_cast<double>(amount) / 1000) : std::to_string(amount));
      }
    }
    return text;
  }

  Alert pool_saturated() const {
    std::vector<std::string> growing(m_traits.karpenter_pools.begin(), m_traits.karpenter_pools.end());
    for (const auto& each : m_traits.ceilings) growing.push_back(each.first);
    // Without their labels, the nodes of the pools that grow would be among those of no pool.
    const auto fixed = growing.empty() ? "" : R"(pool!="",pool!~)" + usage::any_of_literal(growing);
    Alert alert{
        .name = "PodfitPoolSaturated",
        .why = "A pool with under a tenth free may not take a rollout's surge, or the pods of a node that fails.",
        .expression = fmt::format("(\n  podfit:pool:requests\n  / {}{}\n) > 0.9",
                                  by_pool("podfit:node:allocatable", fixed), shares_of_ceilings()),
        .duration = "15m",
        .summary =
            R"(Pods request {{ $value | humanizePercentage }} of the {{ $labels.resource }} of {{ or $labels.pool "the nodes with no pool label" }}.)",
        .advice = "Add nodes. podfit outage shows what the loss of one would break.",
        .records = {requested(), allocatable(), pools(), {"podfit:pool:requests", by_pool("podfit:node:requests", "")}},
        .obstacle = lacking_requests()};
    if (!m_traits.ceilings.empty()) alert.why += " One that Cluster Autoscaler can grow counts at its largest size.";
    if (m_traits.has_karpenter) alert.why += " Karpenter's pools are full on purpose, and do not count.";
    if (m_traits.pool_labels.empty() || (m_sees_pools && m_inventory.is_known())) return alert;
    const auto setup = fmt::format("kube-state-metrics shows pools only with --metric-labels-allowlist=nodes=[{}].",
                                   join(m_traits.pool_labels, ","));
    if (growing.empty())
      alert.caveat = setup + " Without that, all nodes count as one pool.";
    else if (!m_inventory.is_known())
      alert.caveat = setup;
    else if (alert.obstacle.empty())
      alert.obstacle = "Prometheus has no kube_node_labels with a pool's label. " + setup;
    return alert;
  }

  Alert karpenter_limit() const {
    return {.name = "PodfitNodePoolNearLimit",
            .why = "At a NodePool's limit Karpenter adds no node, and pods stay Pending.",
            .expression =
                "max by (nodepool, resource_type) (karpenter_nodepools_usage)\n"
                "/ (max by (nodepool, resource_type) (karpenter_nodepools_limit) > 0) > 0.9",
            .duration = "15m",
            .summary =
                "NodePool {{ $labels.nodepool }} is at {{ $value | humanizePercentage }} of its limit of {{ "
                "$labels.resource_type }}.",
            .advice = "Raise spec.limits of the NodePool, or find what has grown.",
            .caveat = m_inventory.is_known() ? "" : "It needs the metrics of Karpenter 1.0 or later.",
            .obstacle = m_fitting.lacking({"karpenter_nodepools_usage", "karpenter_nodepools_limit"})};
  }

  Alert unschedulable() const {
    constexpr std::string_view k_attempts = "scheduler_schedule_attempts_total";
    std::vector<std::string> signs;
    // The scheduler tries a waiting pod again after 5 minutes, so a shorter window would flap.
    if (m_inventory.may_have(k_attempts))
      signs.push_back(fmt::format("sum by () (rate({}[10m])) > 0", selecting(k_attempts, R"(result="unschedulable")")));
    if (!m_inventory.shows(k_attempts) && m_inventory.may_have("kube_pod_status_unschedulable"))
      signs.emplace_back("sum by () (kube_pod_status_unschedulable) > 0");
    return {.name = "PodfitUnschedulableAttempts",
            .why =
                "The scheduler keeps finding no node, even if no single pod waits for long. It only informs, so "
                "that a workload that is stuck pages once.",
            .expression = join(signs, "\nor "),
            .duration = "15m",
            .severity = "info",
            .summary = "The scheduler has had pods that fit no node for 15 minutes.",
            .advice = "Run podfit why --all-namespaces.",
            .obstacle = signs.empty() ? m_fitting.lacking({k_attempts}) : ""};
  }

  Alert node_churn() const {
    const auto least = std::max<std::int64_t>(5, m_traits.nodes / 5);
    const auto by_counters = [&](std::string_view labels, std::string_view removed, std::string_view added) {
      return fmt::format("sum by ({0}) (increase({1}[1h])) >= {3}\nand sum by ({0}) (increase({2}[1h])) >= {3}", labels,
                         removed, added, least);
    };
    Alert alert{.name = "PodfitNodeChurn",
                .why = fmt::format("An autoscaler that both adds and removes {} nodes in an hour restarts pods for "
                                   "nothing, and GPU nodes are slow to start.",
                                   least),
                .duration = "15m",
                .summary = "{{ $value | humanize }} nodes were removed in an hour, while others were added.",
                .advice = "Have the autoscaler wait longer before it removes a node."};
    if (!m_traits.has_cluster_autoscaler && m_inventory.shows("karpenter_nodes_created_total")) {
      alert.expression = by_counters("nodepool", "karpenter_nodes_terminated_total", "karpenter_nodes_created_total");
    } else if (!m_traits.has_karpenter && m_inventory.shows("cluster_autoscaler_scaled_up_nodes_total")) {
      alert.expression =
          by_counters("", "cluster_autoscaler_scaled_down_nodes_total", "cluster_autoscaler_scaled_up_nodes_total");
    } else {
      alert.expression = fmt::format(
          "count by () (\n  max by (node) ({0})\n  unless on (node) {1}\n) >= {2}\n"
          "and count by () (time() - max by (node) ({0}) < 3600) >= {2}",
          m_fitting.state("max_over_time(kube_node_created[1h])", {"node"}),
          m_fitting.state("kube_node_created", {"node"}), least);
      alert.obstacle = m_fitting.lacking({"kube_node_created"});
    }
    return alert;
  }

  Alert replica_churn() const {
    constexpr std::string_view k_desired = "kube_horizontalpodautoscaler_status_desired_replicas";
    const auto turns =
        fmt::format("(\n  resets({0}[1h]) >= 5\n  and changes({0}[1h]) - resets({0}[1h]) >= 5\n)", k_desired);
    return {.name = "PodfitReplicaChurn",
            .why = "An HPA that goes up and down five times in an hour keeps starting pods, and nodes for them.",
            .expression = "max by (namespace, horizontalpodautoscaler) (" + m_fitting.state(turns, {"namespace"}) + ')',
            .duration = "15m",
            .summary =
                "HPA {{ $labels.namespace }}/{{ $labels.horizontalpodautoscaler }} scaled down {{ $value }} times in "
                "an hour, and up again.",
            .advice = "Lengthen behavior.scaleDown.stabilizationWindowSeconds.",
            .obstacle = m_fitting.lacking({k_desired})};
  }

  const Fitting& m_fitting;
  const Traits& m_traits;
  const Inventory& m_inventory;
  std::vector<std::string> m_resources = {"cpu", "memory"};
  bool m_sees_pools = false;
};

}  // namespace

std::vector<Alert> capacity_alerts(const Fitting& fitting) { return CapacityAlerts(fitting).all(); }

}  // namespace podfit::alerts

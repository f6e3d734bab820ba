#include <algorithm>

#include "autoscaler/autoscaler.hpp"
#include "scheduler/scheduler.hpp"

namespace podfit::autoscaler {
namespace {

bool has_compute_type(const Node& node, std::string_view type) {
  static const Symbol k_compute_type("eks.amazonaws.com/compute-type");
  const auto* value = node.labels.find(k_compute_type);
  return value != nullptr && *value == type;
}

bool is_fargate(const Node& node) { return has_compute_type(node, "fargate"); }

bool is_for_fargate(const PodShape& shape) {
  static const Symbol k_profile("eks.amazonaws.com/fargate-profile");
  return shape.spec->scheduler_name == "fargate-scheduler" || shape.labels.find(k_profile) != nullptr;
}

std::shared_ptr<const Answer> unknown(std::string name, std::string message) {
  return std::make_shared<const Answer>(Answer{true, std::move(name), std::move(message)});
}

class Serverless final : public Autoscaler {
 public:
  explicit Serverless(const Cluster& cluster) {
    const auto& nodes = cluster.nodes();
    for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
      if (is_for_fargate(cluster.shape(id))) m_fargate_namespaces.insert(cluster.shape(id).namespace_name);
    }
    for (NodeId node = 0; node < nodes.size(); ++node) {
      if (!is_fargate(nodes[node])) continue;
      for (const auto pod : cluster.pods_on(node)) m_fargate_namespaces.insert(cluster.shape_of(pod).namespace_name);
    }
    const auto is_auto = [](const Node& node) { return has_compute_type(node, "auto"); };
    const auto is_autopilot = [](const Node& node) { return node.name.text().starts_with("gk3-"); };
    if (std::ranges::any_of(nodes, is_auto) && cluster.objects().list("NodePool.karpenter.sh").empty()) {
      m_for_all = unknown("EKS Auto Mode", "its NodePools cannot be seen");
    } else if (std::ranges::any_of(nodes, is_autopilot)) {
      m_for_all = unknown("GKE Autopilot", "it makes nodes to measure, within limits that cannot be seen");
    } else if (nodes.size() > 0 && std::ranges::all_of(nodes, is_fargate)) {
      m_for_all = m_fargate;
    }
  }

  bool is_in_use() const { return m_for_all || !m_fargate_namespaces.empty(); }

  Round provision(const Context& context, std::span<const PodId> pods) const override {
    Round round;
    Scheduler scheduler(context.cluster, context.scheduler);
    for (const auto pod : pods) {
      if (scheduler.cycle_for(pod).rejection()) continue;
      const bool is_fargates = m_fargate_namespaces.contains(context.cluster.shape_of(pod).namespace_name);
      if (const auto& answer = is_fargates ? m_fargate : m_for_all) round.unhelped[pod] = answer;
    }
    return round;
  }

  std::optional<Ceiling> ceiling_of(const Context& context, Symbol pool) const override {
    const auto& nodes = context.cluster.nodes();
    const auto is_its = [&](const Node& node) { return node.pool() == pool; };
    const auto is_made_to_measure = [&](const Node& node) {
      return !is_its(node) || is_fargate(node) ||
             (m_for_all && (has_compute_type(node, "auto") || node.name.text().starts_with("gk3-")));
    };
    if (std::ranges::none_of(nodes, is_its) || !std::ranges::all_of(nodes, is_made_to_measure)) return std::nullopt;
    return Ceiling();
  }

 private:
  std::shared_ptr<const Answer> m_fargate =
      unknown("Fargate", "it makes a node for each pod that one of its profiles selects, and those cannot be seen");
  std::shared_ptr<const Answer> m_for_all;
  std::set<Symbol> m_fargate_namespaces;
};

}  // namespace

std::unique_ptr<Autoscaler> serverless(const Context& context) {
  auto found = std::make_unique<Serverless>(context.cluster);
  return found->is_in_use() ? std::move(found) : nullptr;
}

}  // namespace podfit::autoscaler

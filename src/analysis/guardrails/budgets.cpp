#include <fmt/core.h>

#include <algorithm>

#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"
#include "model/disruption_budget.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit::guardrails {
namespace {

/// From so many replicas on, one pod at a time would make drains slow.
constexpr std::int64_t k_many_replicas = 20;

class Budgets {
 public:
  explicit Budgets(Planner& planner) : m_planner(planner), m_cluster(planner.cluster) {}

  void plan(const std::string& home, const Workload& workload, const Neighbourhood& neighbours) {
    const auto& object = workload.object;
    const auto fewest = neighbours.fewest_replicas(object);
    // An operator looks after the budgets of what it owns.
    if (!is_replicated(kind_of(object)) || controller_of(object) || fewest < 2) return;
    const auto subject = workload.name();
    if (const auto budget = budget_over(workload, neighbours))
      return m_planner.note_present(subject, "PodDisruptionBudget " + budget["metadata"]["name"].str() + " covers it");
    if (!m_planner.may_guard(home, subject, "PodDisruptionBudget")) return;

    auto budget =
        budget_for(object, m_planner.free_name("PodDisruptionBudget", home, object["metadata"]["name"].text()))
            .with({"spec", "unhealthyPodEvictionPolicy"}, Value::string("AlwaysAllow"));
    if (fewest >= k_many_replicas) budget = budget.with({"spec", "maxUnavailable"}, Value::string("10%"));
    const auto replicas = object["spec"]["replicas"].integer_or(1);
    const auto allowed = scaled_count(budget["spec"]["maxUnavailable"], replicas, true);
    for (auto reason : {overlap(workload, budget, neighbours), shortfall(workload, replicas, allowed)}) {
      if (!reason.empty()) return m_planner.leave_out(subject, std::move(reason));
    }
    if (auto reason = dead_end(workload, allowed); !reason.empty())
      return m_planner.leave_out(subject, std::move(reason));
    m_planner.propose(budget, fmt::format("Keeps drains from evicting all {} replicas of {} at once. A pod that is not "
                                          "ready may always be evicted, so it holds up no drain.",
                                          replicas, subject));
  }

 private:
  Value budget_over(const Workload& workload, const Neighbourhood& neighbours) const {
    std::vector<Value> found;
    for (const auto& sample : workload.samples)
      found = neighbours.budgets.selecting(Labels(sample.admitted["metadata"]["labels"]));
    for (const auto pod : workload.pods) {
      if (found.empty()) found = neighbours.budgets.selecting(m_cluster.shape_of(pod).labels);
    }
    return found.empty() ? Value() : found.front();
  }

  /// A budget miscounts the pods of another workload, and a pod with two budgets cannot be evicted.
  static std::string overlap(const Workload& workload, const Value& budget, const Neighbourhood& neighbours) {
    const auto own = kind_and_name(workload.object);
    const auto& borrowed = workload.object["spec"]["workloadRef"];
    const auto selector = selector_of(budget);
    if (selector.requirements.empty()) return "it has no selector of its own";
    for (const auto* group : neighbours.selected_by(selector)) {
      const auto& [kind, name] = group->workload;
      const bool is_lent = group->template_owner && kind == borrowed["kind"].text() && name == borrowed["name"].text();
      if (group->workload == own || is_lent) continue;
      return fmt::format("its selector also matches {}, so a budget could block drains",
                         kind.empty() ? "a pod with no owner" : fmt::format("the pods of {} {}", kind, name));
    }
    return {};
  }

  std::string shortfall(const Workload& workload, std::int64_t replicas, std::int64_t allowed) const {
    const auto ready =
        std::ranges::count_if(workload.pods, [&](PodId pod) { return m_cluster.pod(pod).is_available(); });
    if (ready > replicas - allowed) return {};
    return fmt::format("only {} of its {} replicas are ready, so a budget would block drains now", ready, replicas);
  }

  /// A drain waits for ever if a node has more pods than may be down, and no other node takes their successors.
  std::string dead_end(const Workload& workload, std::int64_t allowed) {
    std::map<NodeId, std::int64_t> counts;
    for (const auto pod : workload.pods) {
      const auto node = m_cluster.pod(pod).node;
      if (node == k_no_node || !m_cluster.pod(pod).is_active() || ++counts[node] != allowed + 1) continue;
      if (!scheduling_obstacle(m_cluster.spec_of(pod), m_cluster, m_planner.settings.scheduler).empty()) continue;
      auto& cycle = m_scheduler.cycle_for(pod);
      bool has_room = false;
      if (!cycle.rejection()) {
        cycle.candidates().for_each(
            [&](NodeId other) { has_room = has_room || (other != node && !cycle.first_failure(other)); });
      }
      if (has_room || m_planner.trials.may_grow(m_cluster.nodes()[node].pool())) continue;
      return fmt::format("no other node could take its pods from {}, so a budget would block that node's drain",
                         m_cluster.nodes()[node].name.text());
    }
    return {};
  }

  Planner& m_planner;
  const Cluster& m_cluster;
  Scheduler m_scheduler{m_cluster, m_planner.settings.scheduler};
};

}  // namespace

void plan_budgets(Planner& planner) {
  Budgets budgets(planner);
  for (const auto& [name, home] : planner.inventory.homes) {
    if (!planner.is_wanted(name, home)) continue;
    const Neighbourhood neighbours(planner.cluster, name);
    for (const auto& workload : home.workloads) budgets.plan(name, workload, neighbours);
  }
}

}  // namespace podfit::guardrails

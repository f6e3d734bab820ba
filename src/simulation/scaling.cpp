// The part of `Simulation` that plays the node autoscalers.

#include <fmt/core.h>

#include <algorithm>

#include "autoscaler/autoscaler.hpp"
#include "simulation/simulation.hpp"

namespace podfit {
namespace {

void add_planned_node(Cluster& cluster, const autoscaler::PlannedNode& planned) {
  auto node = planned.node;
  if (!planned.type.empty()) node.labels.set(Symbol("node.kubernetes.io/instance-type"), Symbol(planned.type));
  cluster.put_node(std::move(node));
  const auto id = cluster.nodes().find(planned.node.name);
  for (const auto& shape : planned.daemon_pods) {
    cluster.add_pod({.name = fmt::format("{}-{}", shape.owner_name.text(), planned.node.name.text()),
                     .shape = cluster.add_shape(shape),
                     .node = id,
                     .pinned_to = id,
                     .phase = Pod::Phase::Ready});
  }
}

}  // namespace

autoscaler::Context autoscaler_context(Cluster& cluster, const SimulationSettings& settings) {
  return {cluster, settings.scheduler, settings.plugins, settings.node_groups};
}

std::vector<std::shared_ptr<const autoscaler::Answer>> Simulation::answers_for(PodId pod) const {
  const auto* found = find_in(m_answers, pod);
  return found != nullptr ? *found : std::vector<std::shared_ptr<const autoscaler::Answer>>();
}

/// Pods that were Pending before, and are of no workload in hand, have had their autoscaler's answer already.
std::vector<PodId> Simulation::pods_to_scale_for() const {
  auto pods = m_queue.waiting();
  std::erase_if(pods, [&](PodId id) {
    const auto& pod = m_cluster.pod(id);
    const bool is_own = pod.created >= k_simulated_epoch || slot_of(id) != k_no_slot;
    return !pod.is_unplaced() || !is_own || pod.pinned_to != k_no_node || pod.nominated != k_no_node ||
           !m_cluster.spec_of(id).gates.empty();
  });
  return pods;
}

void Simulation::leave_to_autoscaler(PodId pod, const autoscaler::Answer& answer) {
  m_cluster.update_pod(pod, [](Pod& changed) { changed.elsewhere = true; });
  m_starting.push_back(pod);
  if (const auto slot = slot_of(pod); slot != k_no_slot) {
    auto doubt = fmt::format("no node has room for it, and {} might add one: {}{}", answer.autoscaler, answer.message,
                             answer.help.empty() ? "" : "; " + answer.help);
    auto& run = writable(slot);
    if (run.autoscaler_doubt.empty()) run.autoscaler_doubt = doubt;
    run.note_unknown(std::move(doubt));
  }
}

void Simulation::scale_up() {
  if (!m_settings.scales) return;
  const auto context = autoscaler_context(m_cluster, m_settings);
  std::vector<std::unique_ptr<autoscaler::Autoscaler>> autoscalers;
  for (auto pods = pods_to_scale_for(); !pods.empty(); pods = pods_to_scale_for()) {
    if (autoscalers.empty()) autoscalers = autoscaler::find_autoscalers(context);
    if (autoscalers.empty()) return;
    for (const auto pod : pods) {
      m_answers.erase(pod);
      if (const auto slot = slot_of(pod); slot != k_no_slot && !m_runs[slot]->unscaled)
        writable(slot).unscaled = std::make_shared<const Diagnosis>(scheduler::diagnose(m_scheduler.cycle_for(pod)));
    }
    const auto is_stuck = [&](PodId pod) { return m_cluster.pod(pod).is_unplaced(); };
    bool has_helped = false;
    for (const auto& each : autoscalers) {
      const auto round = each->provision(context, pods);
      for (const auto& [pod, answer] : round.unhelped) m_answers[pod].push_back(answer);
      if (round.nodes.empty()) continue;
      for (const auto& planned : round.nodes) add_planned_node(m_cluster, planned);
      for (const auto pod : pods) m_queue.add(pod);
      settle();
      // Nodes that no pod takes are not asked for again, so the rounds come to an end.
      has_helped = !std::ranges::all_of(pods, is_stuck);
      if (has_helped) break;
    }
    if (has_helped) continue;
    for (const auto pod : pods) {
      const auto answers = answers_for(pod);
      const auto open = std::ranges::find_if(answers, [](const auto& answer) { return answer->is_unknown; });
      if (open != answers.end() && is_stuck(pod)) leave_to_autoscaler(pod, **open);
    }
    if (std::ranges::all_of(pods, is_stuck)) return;
    settle();
  }
}

}  // namespace podfit

#include "remedy/replayer.hpp"

#include <algorithm>
#include <ranges>

#include "model/kinds.hpp"

namespace podfit {
namespace {

/// A change is replayed in its own order if that costs no more than this for one trial of each failing workload.
constexpr std::int64_t k_most_ordered_work = 100'000;

bool holds_nothing(const ObjectOutcome& outcome) {
  const auto& workload = outcome.workload;
  return workload && workload->verdict < Verdict::Unknown && workload->scheduled == 0 && !outcome.applied.old &&
         workload->victims.empty();
}

/// Each edited live object as a manifest, and the objects to create beside it.
std::vector<Value> live_manifests(const Plan& plan) {
  std::vector<Value> manifests;
  for (const auto& candidate : plan) {
    manifests.insert(manifests.end(), candidate.created.begin(), candidate.created.end());
    for (const auto& [object, edits, added] : candidate.live_edits) {
      auto known = std::ranges::find(manifests, name_of(object), name_of);
      if (known == manifests.end()) known = manifests.insert(known, object.without("status"));
      *known = apply_edits(*known, edits);
      manifests.insert(manifests.end(), added.begin(), added.end());
    }
  }
  return manifests;
}

}  // namespace

std::vector<Value> edited_objects(std::span<const Value> objects, const Plan& plan) {
  std::vector<Value> edited(objects.begin(), objects.end());
  for (const auto& candidate : plan) {
    for (const auto& [slot, edits, added] : candidate.edits) {
      edited[slot] = apply_edits(edited[slot], edits);
      edited.insert(edited.end(), added.begin(), added.end());
    }
  }
  return edited;
}

bool is_worse(const ObjectOutcome& before, const ObjectOutcome& after) {
  if (before.applied.refusals.empty() && !after.applied.refusals.empty()) return true;
  // What was held back had no fate to compare with.
  if (!before.workload || !after.workload || is_held_back(*before.workload)) return false;
  if (is_held_back(*after.workload)) return true;
  const auto& was = *before.workload;
  const auto& now = *after.workload;
  const auto is_new = [&](const Victim& victim) {
    return std::ranges::count(was.victims, victim.name, &Victim::name) == 0;
  };
  const bool fails = now.verdict < Verdict::Unknown;
  return std::ranges::any_of(now.victims, is_new) ||
         (fails &&
          (was.verdict >= Verdict::Unknown || now.updated_pods + now.old_pods < was.updated_pods + was.old_pods));
}

Replayer::Replayer(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects,
                   std::span<const ObjectOutcome> unedited, bool may_reorder)
    : m_cluster(cluster),
      m_scheduler(cluster, settings.scheduler),
      m_objects(objects),
      m_unedited(unedited),
      m_delivery(settings.delivery),
      m_sync_plan(std::make_shared<const SyncPlan>(objects, cluster, settings.delivery)),
      m_order(m_sync_plan->order),
      m_position_of(objects.size()),
      m_is_moved(objects.size()) {
  const auto is_target = [&](std::size_t slot) {
    return unedited[slot].workload && needs_fix(*unedited[slot].workload);
  };
  std::int64_t work = 0;
  for (const auto slot : m_order) {
    if (is_target(slot)) m_targets.push_back(slot);
    work += std::ssize(m_targets) * cost_of(slot);
  }
  m_is_reordered = may_reorder && m_sync_plan->is_plain() && work > k_most_ordered_work;
  if (m_is_reordered) {
    const auto stage = [&](std::size_t slot) { return is_target(slot) ? (holds_nothing(unedited[slot]) ? 2 : 1) : 0; };
    int lowest_later_stage = INT32_MAX;
    for (const auto slot : std::views::reverse(m_order)) {
      m_is_moved[slot] = lowest_later_stage < stage(slot);
      lowest_later_stage = std::min(lowest_later_stage, stage(slot));
    }
    std::ranges::stable_sort(m_order, {}, stage);
    std::ranges::stable_sort(m_targets, {}, stage);
  }
  for (std::size_t position = 0; position < m_order.size(); ++position) m_position_of[m_order[position]] = position;
  m_checkpoints.emplace_back(cluster, Simulation(cluster, m_scheduler, settings), 0);
  m_checkpoints.back().simulation.follow(m_sync_plan);
}

Replayer::~Replayer() {
  while (!m_checkpoints.empty()) m_checkpoints.pop_back();
}

std::int64_t Replayer::cost_of(std::size_t slot) const {
  const auto nodes = static_cast<std::int64_t>(m_cluster.nodes().size());
  const auto& workload = m_unedited[slot].workload;
  if (!workload) return 30;
  return 80 + nodes / 30 + std::min<std::int64_t>(workload->desired, k_most_pods) * (3 + nodes / 100);
}

std::int64_t Replayer::cost_of_run(std::size_t target, const Plan& plan) const {
  const auto reached = m_checkpoints.back().position;
  std::int64_t cost = 0;
  for (const auto slot : std::span(m_order).subspan(earliest_position(target, plan) < reached ? 0 : reached))
    cost += cost_of(slot);
  return cost;
}

const Simulation& Replayer::seek(std::size_t position) {
  while (m_checkpoints.back().position > position) m_checkpoints.pop_back();
  if (m_checkpoints.back().position == position) return m_checkpoints.back().simulation;
  // Two are enough: the start, for edits of policies, and the workload in hand.
  if (m_checkpoints.size() == 1) m_checkpoints.emplace_back(m_cluster, m_checkpoints.front().simulation, 0);
  auto& last = m_checkpoints.back();
  for (; last.position < position; ++last.position) {
    const auto slot = m_order[last.position];
    if (m_is_reordered && holds_nothing(m_unedited[slot]) &&
        m_cluster.objects().list("ResourceQuota", name_of(m_objects[slot]).namespace_name).empty())
      continue;
    last.simulation.deliver(slot, m_objects[slot]);
    m_work += cost_of(slot);
  }
  return last.simulation;
}

std::size_t Replayer::earliest_position(std::size_t target, const Plan& plan) const {
  auto earliest = m_position_of[target];
  for (const auto& candidate : plan) {
    if (!candidate.live_edits.empty() || !candidate.created.empty()) return 0;
    for (const auto& edit : candidate.edits) earliest = std::min(earliest, m_position_of[edit.slot]);
  }
  return earliest;
}

void Replayer::apply(Simulation& simulation, std::size_t slot, const Plan& plan, std::size_t& spare_slot) {
  auto object = m_objects[slot];
  for (const auto& candidate : plan) {
    for (const auto& edit : candidate.edits) {
      if (edit.slot != slot) continue;
      object = apply_edits(object, edit.edits);
      for (const auto& added : edit.added) simulation.apply(spare_slot++, added);
    }
  }
  simulation.deliver(slot, object);
  m_work += cost_of(slot);
}

void Replayer::prepare(Simulation& simulation, std::size_t target, const Plan& plan) const {
  for (const auto& candidate : plan) {
    for (const auto& [node, like] : candidate.nodes) simulation.add_node(node, like);
    for (const auto pod : candidate.deleted_pods) simulation.delete_pod(pod);
    if (!candidate.nodes.empty() && candidate.edits.empty())
      simulation.retry(m_unedited[target].workload->unplaced_live_pods);
  }
}

bool Replayer::changes_order(const Plan& plan) const {
  const auto is_of_metadata = [](const Edit& edit) { return to_string(edit.path).starts_with("metadata."); };
  const auto moves = [&](const ManifestEdit& edit) {
    return !edit.added.empty() || std::ranges::any_of(edit.edits, is_of_metadata);
  };
  return !m_sync_plan->is_plain() &&
         std::ranges::any_of(plan, [&](const Candidate& part) { return std::ranges::any_of(part.edits, moves); });
}

Trial Replayer::run_anew(std::size_t target, const Plan& plan, bool explains) {
  auto simulation = seek(0);
  const Cluster::Fork fork(m_cluster);
  const auto objects = edited_objects(m_objects, plan);
  const auto sync_plan = std::make_shared<const SyncPlan>(objects, m_cluster, m_delivery);
  simulation.follow(sync_plan);
  auto spare_slot = objects.size();
  for (const auto& manifest : live_manifests(plan)) simulation.apply(spare_slot++, manifest);
  for (const auto slot : sync_plan->order) {
    if (slot == target) prepare(simulation, target, plan);
    simulation.deliver(slot, objects[slot]);
    if (slot < m_objects.size()) m_work += cost_of(slot);
  }
  simulation.finish();
  return judge(simulation, target, m_order, spare_slot, explains);
}

Trial Replayer::run(std::size_t target, const Plan& plan, bool explains) {
  if (changes_order(plan)) return run_anew(target, plan, explains);
  const auto start = earliest_position(target, plan);
  auto simulation = seek(start);
  const Cluster::Fork fork(m_cluster);
  m_work += 100 + std::ssize(m_objects) / 20 + static_cast<std::int64_t>(m_cluster.nodes().size()) / 2;
  auto spare_slot = m_objects.size();
  for (const auto& manifest : live_manifests(plan)) simulation.apply(spare_slot++, manifest);

  // What held nothing can be left out of a reordered change, unless an edited policy may now let it in.
  const bool skips = m_is_reordered && start == m_position_of[target];
  std::vector<std::size_t> replayed;
  for (const auto slot : std::span(m_order).subspan(start)) {
    if (slot != target && skips && holds_nothing(m_unedited[slot])) break;
    if (slot == target) prepare(simulation, target, plan);
    apply(simulation, slot, plan, spare_slot);
    replayed.push_back(slot);
    if (slot == target && skips && simulation.outcome(target, false).workload->verdict < Verdict::Unknown) break;
  }
  simulation.finish();
  return judge(simulation, target, replayed, spare_slot, explains);
}

Trial Replayer::judge(const Simulation& simulation, std::size_t target, std::span<const std::size_t> replayed,
                      std::size_t slots, bool explains) const {
  Trial trial{*simulation.outcome(target, explains).workload, {}};
  if (trial.workload.verdict < Verdict::Unknown) return trial;
  for (const auto slot : replayed) {
    if (!is_worse(m_unedited[slot], simulation.outcome(slot, false))) continue;
    const bool preempts = slot == target && !is_held_back(trial.workload);
    trial.harm = preempts ? "it preempts pods that run" : name_of(m_objects[slot]).str() + " fares worse";
    break;
  }
  for (auto slot = m_objects.size(); slot < slots && trial.harm.empty(); ++slot) {
    if (const auto refusals = simulation.outcome(slot, false).applied.refusals; !refusals.empty())
      trial.harm = refusals.front().message;
  }
  return trial;
}

}  // namespace podfit

// The part of `Simulation` that plays Argo CD, Helm or Flux.

#include <algorithm>

#include "admission/tombstones.hpp"
#include "model/defaults.hpp"
#include "model/validation.hpp"
#include "simulation/api_replace.hpp"
#include "simulation/dependents.hpp"
#include "simulation/ignored_differences.hpp"
#include "simulation/simulation.hpp"
#include "workload/replica_bounds.hpp"

namespace podfit {
namespace {

Value find_live(const Cluster& cluster, const Value& object) {
  const auto [kind, namespace_name, name] = object_key(object);
  return cluster.objects().find(kind, namespace_name, name);
}

/// Whether it is refused only for what the live object is, so that it would be accepted as a new one.
bool is_refused_as_update(const AppliedObject& applied) {
  return applied.old && !applied.refusals.empty() && applied.refusals.front().plugin == "validation" &&
         !validate(with_defaults(applied.manifest));
}

bool runs_to_completion(const Value& workload) {
  const auto kind = std::get<0>(object_key(workload));
  return kind == "Job" || (kind == "Pod" && workload["spec"]["restartPolicy"].text() != "Always");
}

/// A claim that is bound only for a pod, and has none. To Argo CD it is Progressing for ever.
bool waits_for_consumer(const Cluster& cluster, const AppliedObject& applied) {
  const auto [kind, namespace_name, name] = object_key(applied.manifest);
  if (kind != "PersistentVolumeClaim" || (!applied.old && cluster.may_hide(kind))) return false;
  const auto* claim = find_in(cluster.storage().claims, {Symbol(namespace_name), Symbol(name)});
  const auto* its_class = claim != nullptr ? find_in(cluster.storage().classes, claim->wants.class_name) : nullptr;
  return its_class != nullptr && its_class->waits_for_pod && !claim->bound && claim->volume.empty() &&
         users_of_claim(cluster, applied.manifest).empty();
}

/// The workload with the count that its autoscaler gives it. One of a later stage comes only once the workload has run
/// with its own count, and so spares it no pod.
Value autoscaled(const Value& workload, const Cluster& cluster, const SyncPlan& plan, std::size_t stage) {
  auto bounds = ReplicaBounds::find(cluster, workload);
  for (const auto& later : std::span(plan.stages).subspan(stage + 1)) {
    for (const auto slot : later.slots) {
      const auto& object = plan.objects[slot];
      auto coming = ReplicaBounds::of(object, workload);
      if (!coming || object["metadata"]["namespace"] != workload["metadata"]["namespace"]) continue;
      coming->most = std::max(coming->least, bounds ? bounds->most : INT32_MAX);
      bounds = std::move(coming);
    }
  }
  return bounds ? bounds->applied_to(workload) : workload;
}

}  // namespace

void Simulation::follow(std::shared_ptr<const SyncPlan> plan) {
  m_plan = std::move(plan);
  const auto& delivery = m_settings.delivery;
  const ObjectKey key("Namespace", "", delivery.created_namespace);
  if (delivery.created_namespace.empty() || std::ranges::count(m_plan->objects, key, object_key) > 0) return;
  const auto bare = Value::object({{"apiVersion", Value::string("v1")}, {"kind", Value::string("Namespace")}})
                        .with({"metadata", "name"}, Value::string(delivery.created_namespace));
  auto made = find_live(m_cluster, bare);
  if (!made) made = bare;
  for (const auto* map : {"labels", "annotations"}) {
    for (const auto& [name, value] : delivery.namespace_metadata[map].members())
      made = made.with({"metadata", map, name}, value);
  }
  m_cluster.put_object(with_defaults(made));
}

void Simulation::deliver(std::size_t slot, const Value& manifest) {
  const auto& turn = m_plan->turns[slot];
  if (turn.is_skipped) {
    m_finished[slot] = std::make_shared<const ObjectOutcome>(ObjectOutcome{{manifest}});
    return;
  }
  advance_to(turn.stage);
  auto applied = send(manifest, turn);
  if (applied.refusals.empty() && has_controller(m_cluster, kind_of(manifest))) {
    const auto scaled = autoscaled(applied.stored, m_cluster, *m_plan, turn.stage);
    if (!scaled.same_node(applied.stored)) m_cluster.put_object(applied.stored = scaled);
  }
  if (!m_blockers.empty()) std::erase_if(applied.refusals, [](const Refusal& each) { return !each.malformed; });
  const bool is_cron_job = applied.refusals.empty() && std::get<0>(object_key(manifest)) == "CronJob";
  record(slot, std::move(applied));
  if (!m_blockers.empty()) {
    hold_back(slot);
  } else if (is_cron_job && !m_plan->is_plain()) {
    m_cron_jobs.push_back(slot);
  } else {
    react(slot);
  }
}

AppliedObject Simulation::send(const Value& manifest, const SyncPlan::Turn& turn) {
  const auto& delivery = m_settings.delivery;
  const auto live = find_live(m_cluster, manifest);
  const auto sent = live && delivery.respects_ignored
                        ? IgnoredDifferences(delivery.ignore_differences).keep_live(manifest, live)
                        : manifest;
  if (turn.deletes_first) remove(manifest);
  auto applied = (turn.replaces ? replace_object : apply_object)(m_cluster, sent, m_settings.plugins);
  if (is_refused_as_update(applied) && turn.forces) {
    remove(manifest);
    applied = apply_object(m_cluster, sent, m_settings.plugins);
  } else if (is_refused_as_update(applied)) {
    applied.refusals.front().help = how_to_recreate(*m_plan, turn, delivery);
  }
  applied.manifest = manifest;
  return applied;
}

void Simulation::remove(const Value& object) {
  const auto [objects, pods] = dependents_of(m_cluster, object);
  for (const auto pod : pods) delete_pod(pod);
  if (!pods.empty()) settle();
  for (const auto& each : objects) {
    if (each["kind"].text() == "PersistentVolumeClaim" && !users_of_claim(m_cluster, each).empty()) {
      m_cluster.put_object(each.with({"metadata", "deletionTimestamp"}, Value::string("1970-01-01T00:00:00Z")));
    } else {
      delete_object(m_cluster, each);
    }
  }
}

void Simulation::prune(const Value& object) {
  remove(object);
  if (!m_plan || !m_plan->may_be_generated(object)) put_tombstone(m_cluster, object);
}

void Simulation::advance_to(std::size_t stage) {
  for (; m_stages_begun <= stage; ++m_stages_begun) {
    if (m_stages_begun > 0 && m_blockers.empty()) end_stage(m_plan->stages[m_stages_begun - 1]);
    if (!m_blockers.empty()) continue;
    // A claim is free to go once its pods have.
    auto pruned = m_plan->stages[m_stages_begun].pruned;
    std::ranges::stable_partition(pruned,
                                  [](const Value& each) { return each["kind"].text() != "PersistentVolumeClaim"; });
    for (const auto& object : pruned) prune(object);
    for (const auto& gap : m_plan->gaps) {
      if (gap.is_certain && m_plan->turns[gap.slot].stage == m_stages_begun)
        put_tombstone(m_cluster, m_plan->objects[gap.provider]);
    }
  }
}

void Simulation::complete_jobs(const SyncPlan::Stage& stage, bool only_hooks) {
  // The room that one gives back may let another start.
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (const auto slot : stage.slots) {
      const bool is_awaited = m_plan->turns[slot].is_hook || (!only_hooks && m_plan->waits_for(slot));
      if (!is_awaited || m_finished.contains(slot) || !m_runs[slot]->controller ||
          !runs_to_completion(m_runs[slot]->applied.stored))
        continue;
      auto result = outcome(slot, false);
      if (result.workload->verdict < Verdict::Unknown) continue;
      m_finished[slot] = std::make_shared<const ObjectOutcome>(std::move(result));
      for (const auto pod : m_runs[slot]->controller->pods(m_cluster)) delete_pod(pod);
      settle();
      goes_on = true;
    }
  }
}

void Simulation::end_stage(const SyncPlan::Stage& stage) {
  scale_up();
  complete_jobs(stage, false);
  for (const auto slot : stage.slots) {
    const auto& applied = m_runs[slot]->applied;
    const bool is_unhealthy = m_plan->waits_for(slot) && m_runs[slot]->controller &&
                              outcome(slot, false).workload->verdict < Verdict::Unknown;
    if (applied.refusals.empty() && !is_unhealthy && !(m_plan->is_argo && waits_for_consumer(m_cluster, applied)))
      continue;
    m_blockers.push_back(slot);
    m_finished[slot] = std::make_shared<const ObjectOutcome>(outcome(slot));
  }
  if (!m_blockers.empty()) return;
  for (const auto slot : stage.removed) prune(m_plan->objects[slot]);
}

void Simulation::hold_back(std::size_t slot) {
  auto& run = writable(slot);
  if (!run.applied.refusals.empty()) return;
  run.controller = OwnedController(make_controller({m_cluster, run.applied.stored, run.applied.old}));
  auto result = outcome(slot, false);
  if (auto& workload = result.workload) {
    WorkloadOutcome unknown;
    unknown.verdict = Verdict::Unknown;
    unknown.desired = workload->desired;
    unknown.is_update = workload->is_update;
    unknown.pod = workload->pod;
    unknown.roles = workload->roles;
    unknown.focus = workload->focus;
    unknown.unknowns.emplace_back(k_held_back);
    workload = std::move(unknown);
  }
  m_finished[slot] = std::make_shared<const ObjectOutcome>(std::move(result));
}

void Simulation::finish() {
  if (m_plan->stages.empty()) return;
  advance_to(m_plan->stages.size() - 1);
  scale_up();
  if (m_plan->is_plain()) return;
  if (m_blockers.empty()) {
    // A controller that nothing waited for tries again, and may now find what a later stage has brought.
    for (const auto slot : m_refused) {
      std::erase_if(writable(slot).templates,
                    [](const ResolvedTemplate& each) { return !each.admitted.refusals.empty(); });
      m_awake.insert(slot);
    }
    settle();
    scale_up();
    complete_jobs(m_plan->stages.back(), true);
  }
  for (const auto slot : std::exchange(m_cron_jobs, {})) m_blockers.empty() ? react(slot) : hold_back(slot);
}

Delivered deliver_change(Cluster& cluster, std::span<const Value> objects, const SimulationSettings& settings,
                         std::span<const PodId> deleted) {
  Delivered delivered{std::make_shared<const SyncPlan>(objects, cluster, settings.delivery)};
  Scheduler scheduler(cluster, settings.scheduler);
  Simulation simulation(cluster, scheduler, settings);
  simulation.follow(delivered.plan);
  for (const auto pod : deleted) simulation.delete_pod(pod);
  for (const auto slot : delivered.plan->order) simulation.deliver(slot, objects[slot]);
  simulation.finish();
  delivered.outcomes.reserve(objects.size());
  for (std::size_t slot = 0; slot < objects.size(); ++slot) delivered.outcomes.push_back(simulation.outcome(slot));
  delivered.blockers = simulation.blockers();
  return delivered;
}

}  // namespace podfit

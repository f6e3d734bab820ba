#include "simulation/simulation.hpp"

#include <algorithm>
#include <utility>

#include "admission/custom_fields.hpp"
#include "autoscaler/autoscaler.hpp"
#include "model/amount_limit.hpp"
#include "model/kinds.hpp"
#include "simulation/change.hpp"
#include "workload/custom/argo_template.hpp"
#include "workload/custom/operators.hpp"

namespace podfit {
namespace {

/// The one live Rollout outside the change that updates with this workload, if that has no pods of its own.
Value sole_borrower(const Cluster& cluster, const Run& run, std::span<const Value> change,
                    std::span<const Value> vanished) {
  if (run.controller->desired() > 0 || !run.controller->pods(cluster).empty()) return {};
  const auto names = workload::rollouts_updated_by(cluster, run.applied.stored, run.applied.old);
  const auto is_it = [&](const Value& object) { return name_of(object) == names.front(); };
  if (names.size() != 1 || std::ranges::any_of(change, is_it) || std::ranges::any_of(vanished, is_it)) return {};
  return cluster.objects().find("Rollout.argoproj.io", names.front().namespace_name, names.front().name);
}

/// One that cannot be simulated whole needs only enough pods to fill every node, unless an autoscaler may add nodes or
/// a quota has yet to speak.
std::size_t pod_limit_of(const Run& run, std::size_t made, Cluster& cluster, const SimulationSettings& settings) {
  constexpr std::size_t k_beyond_full = 1000;
  const auto limit = most_pods_after(made);
  if (std::cmp_less_equal(run.controller->desired(), limit) ||
      !cluster.objects().list("ResourceQuota", run.applied.stored["metadata"]["namespace"].text()).empty() ||
      !autoscaler::find_autoscalers(autoscaler_context(cluster, settings)).empty())
    return limit;
  auto enough = std::min(k_beyond_full, limit);
  for (const auto slots : cluster.nodes().allocatable(Symbol("pods")))
    enough = std::min(enough + static_cast<std::size_t>(slots), limit);
  return enough;
}

}  // namespace

class Simulation::Control final : public PodControl {
 public:
  Control(Simulation& simulation, std::size_t slot)
      : creator(simulation.m_cluster, simulation.m_settings, simulation.writable(slot)),
        m_simulation(simulation),
        m_slot(slot) {}

  const Cluster& cluster() const override { return m_simulation.m_cluster; }

  std::optional<PodId> create_pod(const PodRequest& request) override {
    const auto pod = creator.create_pod(request, ++m_simulation.m_clock);
    if (!pod) return pod;
    ++m_simulation.m_pods_made;
    m_simulation.adopt(*pod, m_slot);
    m_simulation.admit_to_queue(*pod);
    return pod;
  }

  bool create_object(const Value& object) override { return creator.create_object(object); }
  Value replace_object(const Value& object) override { return creator.replace_object(object); }
  void delete_pod(PodId pod) override { m_simulation.terminate(pod); }
  std::size_t deletion_rank(PodId pod) const override {
    return m_simulation.m_settings.tie_breaks.deletion_rank(cluster(), pod);
  }

  PodCreator creator;

 private:
  Simulation& m_simulation;
  std::size_t m_slot;
};

Simulation::Simulation(Cluster& cluster, Scheduler& scheduler, const SimulationSettings& settings)
    : m_cluster(cluster), m_scheduler(scheduler), m_settings(settings), m_queue(cluster, scheduler, settings) {
  for (PodId id = 0; id < cluster.pod_count(); ++id) {
    const auto& pod = cluster.pod(id);
    if (!pod.exists()) continue;
    if (pod.terminating) {
      m_terminating.emplace(cluster.full_name(id), id);
    } else if (!pod.is_unplaced()) {
      if (pod.phase == Pod::Phase::Pending) m_starting.push_back(id);
    } else if (cluster.nodes().size() > 0 &&
               scheduling_obstacle(cluster.spec_of(id), cluster, settings.scheduler).empty()) {
      // One that the scheduler has turned down stays put until something changes.
      const bool has_failed = !pod.reported.empty() && pod.nominated == k_no_node;
      has_failed ? m_queue.add_turned_down(id) : m_queue.add(id);
    }
  }
}

Simulation::Simulation(const Simulation& original, Cluster& copy, Scheduler& scheduler)
    : m_cluster(copy),
      m_scheduler(scheduler),
      m_settings(original.m_settings),
      m_queue(original.m_queue, copy, scheduler),
      m_clock(original.m_clock),
      m_terminating(original.m_terminating),
      m_starting(original.m_starting),
      m_victims(original.m_victims),
      m_replaced_when_gone(original.m_replaced_when_gone),
      m_replacements(original.m_replacements),
      m_answers(original.m_answers) {}

Run& Simulation::writable(std::size_t slot) {
  auto& run = m_runs[slot];
  if (run.use_count() > 1) run = std::make_shared<Run>(*run);
  return *run;
}

std::size_t Simulation::slot_of(PodId pod) const {
  const auto shape = m_cluster.pod(pod).shape;
  return shape < m_slot_of_shape.size() ? m_slot_of_shape[shape] : k_no_slot;
}

void Simulation::adopt(PodId pod, std::size_t slot) {
  m_slot_of_shape.resize(m_cluster.shape_count(), k_no_slot);
  m_slot_of_shape[m_cluster.pod(pod).shape] = slot;
}

void Simulation::apply(std::size_t slot, const Value& manifest) {
  record(slot, apply_object(m_cluster, manifest, m_settings.plugins));
  react(slot);
}

void Simulation::record(std::size_t slot, AppliedObject applied) {
  if (m_runs.size() <= slot) m_runs.resize(slot + 1);
  m_runs[slot] = std::make_shared<Run>(Run{std::move(applied)});
}

void Simulation::react(std::size_t slot) {
  const auto& applied = m_runs[slot]->applied;
  const auto& manifest = applied.manifest;
  if (!applied.refusals.empty()) return;
  const auto kind = qualified_kind(manifest["apiVersion"].text(), manifest["kind"].text());
  if (kind == "CronJob") {
    settle();
    const Cluster::Fork fork(m_cluster);
    auto alone = *this;
    alone.start(slot);
    alone.scale_up();
    m_pods_made = alone.m_pods_made;
    m_finished[slot] = std::make_shared<const ObjectOutcome>(alone.outcome(slot));
  } else if (has_controller(m_cluster, kind)) {
    start(slot);
  } else if (kind == "Node" || kind == "Namespace" || Storage::holds_kind(kind)) {
    const auto& [written, stored, old, refusals, trail] = applied;
    if (!old || old["spec"] != stored["spec"] || old["metadata"]["labels"] != stored["metadata"]["labels"])
      m_queue.retry_all();
  }
}

void Simulation::add_node(const Node& node, NodeId like) {
  m_cluster.put_node(node);
  if (like == k_no_node) return;
  const auto added = m_cluster.nodes().find(node.name);
  for (const auto id : std::vector(m_cluster.pods_on(like).begin(), m_cluster.pods_on(like).end())) {
    const auto& pod = m_cluster.pod(id);
    if (pod.pinned_to == k_no_node || pod.terminating) continue;
    m_cluster.add_pod({.name = pod.name + '-' + node.name.str(),
                       .shape = pod.shape,
                       .node = added,
                       .pinned_to = added,
                       .phase = Pod::Phase::Ready});
  }
}

void Simulation::retry(std::span<const PodId> pods) {
  for (const auto pod : pods) {
    if (scheduling_obstacle(m_cluster.spec_of(pod), m_cluster, m_settings.scheduler).empty()) m_queue.add(pod);
  }
}

void Simulation::delete_pod(PodId pod) {
  if (m_cluster.pod(pod).is_active()) terminate(pod);
}

void Simulation::start(std::size_t slot) {
  auto& run = writable(slot);
  run.controller = OwnedController(make_controller({m_cluster, run.applied.stored, run.applied.old}));
  if (const auto rollout =
          m_plan ? sole_borrower(m_cluster, run, m_plan->objects, m_settings.delivery.vanished) : Value()) {
    run.controller = OwnedController(workload::borrowing_rollout(m_cluster, rollout));
    run.plays_borrower = true;
  }
  run.most_pods = pod_limit_of(run, m_pods_made, m_cluster, m_settings);
  run.note_unknown(queueing_obstacle(run.applied.stored));
  run.note_unknown(unusable_count(run.applied.stored));
  const auto live_pods = run.controller->pods(m_cluster);
  for (const auto pod : live_pods) adopt(pod, slot);
  const auto kind = kind_of(run.applied.stored);
  const bool shows_templates =
      run.applied.old ||
      (is_workload_kind(kind) && m_cluster.saw(kind == "Deployment" ? "ReplicaSet" : "ControllerRevision"));
  run.replaces_pods =
      std::ranges::any_of(live_pods, [&](PodId pod) { return !run.controller->is_updated(m_cluster, pod); });
  run.guesses_at_rollout = !shows_templates && run.replaces_pods;
  m_current = slot;
  m_awake.insert(slot);
  settle();
}

bool Simulation::has_kubelet(PodId pod) const {
  const auto node = m_cluster.pod(pod).node;
  return node == k_no_node || std::ranges::none_of(m_cluster.nodes()[node].taints, [](const Taint& taint) {
           return taint.key == "node.kubernetes.io/unreachable";
         });
}

void Simulation::settle() {
  for (;;) {
    bool acted = false;
    for (const auto slot : std::exchange(m_awake, {})) acted = sync(slot) || acted;
    if (m_queue.run(*this) || acted || !m_awake.empty()) continue;
    if (!m_terminating.empty()) {
      if (const auto pod = m_terminating.extract(m_terminating.begin()).mapped(); has_kubelet(pod))
        finish_terminating(pod);
    } else if (!m_starting.empty()) {
      const auto pod = m_starting.front();
      m_starting.pop_front();
      if (!m_cluster.pod(pod).is_active() || !has_kubelet(pod)) continue;
      if (const auto slot = slot_of(pod);
          slot != k_no_slot && m_cluster.shape_of(pod).gpu_pod && writable(slot).note_kubelet_refusal(m_cluster, pod)) {
        finish_terminating(pod);
        continue;
      }
      m_cluster.update_pod(pod, [](Pod& changed) { changed.phase = Pod::Phase::Ready; });
      wake(pod, false);
    } else {
      return;
    }
  }
}

bool Simulation::sync(std::size_t slot) {
  if (m_finished.contains(slot)) return false;
  Control control(*this, slot);
  auto& run = writable(slot);
  run.refusals = run.lasting_refusals;
  const auto owed = run.owed_claims.size();
  control.creator.create_owed_claims();
  if (run.owed_claims.size() < owed) m_queue.retry_all();

  const bool acted = run.controller->sync(control);
  if (acted) m_awake.insert(slot);
  run.is_done = run.is_truncated || (!acted && run.controller->is_done(m_cluster));
  if (run.refusals.empty()) {
    m_refused.erase(slot);
  } else {
    m_refused.insert(slot);
  }
  return acted;
}

void Simulation::wake(PodId pod, bool even_if_done) {
  if (const auto slot = slot_of(pod); slot != k_no_slot && (even_if_done || !m_runs[slot]->is_done))
    m_awake.insert(slot);
}

void Simulation::admit_to_queue(PodId pod) {
  if (!m_cluster.pod(pod).is_unplaced()) {
    m_starting.push_back(pod);
    weigh(pod, 1);
  } else if (m_cluster.pod(pod).reported.empty()) {
    m_queue.add(pod);
  }
}

void Simulation::weigh(PodId pod, int sign) {
  static const Symbol k_resources[] = {Symbol("cpu"), Symbol("memory")};
  const auto node = m_cluster.pod(pod).node;
  const auto slot = slot_of(pod);
  if (node == k_no_node || slot == k_no_slot) return;
  const auto pool = m_cluster.nodes()[node].pool();
  auto& loads = writable(slot).loads;
  for (const auto resource : k_resources) {
    auto load = std::ranges::find_if(
        loads, [&](const PoolLoad& each) { return each.pool == pool && each.resource == resource; });
    if (load == loads.end()) load = loads.insert(load, {pool, resource});
    add_amount(load->now, sign * amount_of(m_cluster.spec_of(pod).amounts, resource));
    load->peak = std::max(load->peak, load->now);
  }
}

void Simulation::bound(PodId pod, const scheduler::Ranking& ranking) {
  m_starting.push_back(pod);
  weigh(pod, 1);
  const auto slot = slot_of(pod);
  if (!m_settings.keeps_scores || slot == k_no_slot || m_runs[slot]->made.empty() || m_runs[slot]->made.front() != pod)
    return;
  auto& scores = writable(slot).scores;
  ranking.nodes().for_each(
      [&](NodeId node) { scores.emplace_back(m_cluster.nodes()[node].name, ranking.total(node)); });
}

void Simulation::preempted(PodId victim, PodId by) {
  // A pod that the scheduler had turned down preempts now only because the workload in hand changed something.
  const auto& preemptor = m_cluster.pod(by);
  const bool is_provoked = !preemptor.reported.empty() || preemptor.created >= k_simulated_epoch;
  const auto blamed = slot_of(by) != k_no_slot ? slot_of(by) : (is_provoked ? m_current : k_no_slot);
  if (blamed != k_no_slot && blamed != slot_of(victim)) writable(blamed).victims.push_back(victim);
  m_cluster.update_pod(victim, [](Pod& changed) { changed.preempted = true; });
  m_victims.push_back(victim);
  evict(victim);
}

void Simulation::evict(PodId pod) {
  const auto& shape = m_cluster.shape_of(pod);
  if (!has_kubelet(pod) && has_quotas(m_cluster, shape.namespace_name)) {
    // Once its grace period is over, a pod that stays Terminating counts only as an object.
    auto usage = QuotaUsage::of_pod(shape.namespace_name, *shape.spec);
    usage.amounts.erase("count/pods");
    charge_quotas(m_cluster, usage, -1);
  }
  terminate(pod);
  wake(pod, true);
  const auto owner = shape.owner_kind;
  const bool is_absent_job =
      owner == "Job" && !m_cluster.objects().find("Job", shape.namespace_name.text(), shape.owner_name.text());
  if (owner == "ReplicaSet" || owner == "ReplicationController" || (is_absent_job && !has_kubelet(pod))) {
    replace_victim(pod);
  } else if (owner != "DaemonSet" || !m_cluster.nodes()[m_cluster.pod(pod).node].is_deleted) {
    m_replaced_when_gone.insert(pod);
  }
}

void Simulation::delete_node(NodeId node) {
  auto deleted = m_cluster.nodes()[node];
  deleted.is_deleted = true;
  deleted.taints.clear();
  deleted.images.clear();
  m_cluster.put_node(std::move(deleted));
  for (const auto pod : std::vector(m_cluster.pods_on(node).begin(), m_cluster.pods_on(node).end())) {
    if (!m_cluster.pod(pod).terminating) evict(pod);
    m_terminating.erase(m_cluster.full_name(pod));
    finish_terminating(pod);
  }
}

void Simulation::watch(std::size_t slot, const Value& manifest, const Value& live) {
  record(slot, {manifest, live, live});
  start(slot);
}

void Simulation::come_to_rest() {
  settle();
  scale_up();
}

/// A controller that is not in the change makes the same pod again.
void Simulation::replace_victim(PodId victim) {
  const auto& shape = m_cluster.shape_of(victim);
  if (shape.owner_name.empty() || shape.owner_kind == "Node" || slot_of(victim) != k_no_slot) return;
  const auto& old = m_cluster.pod(victim);
  const auto now = ++m_clock;
  charge_quotas(m_cluster, shape);
  const auto name = shape.owner_kind == "StatefulSet" ? old.name : shape.owner_name.str() + '-' + name_suffix(victim);
  admit_to_queue(m_replacements[victim] = m_cluster.add_pod(
                     {.name = name,
                      .shape = old.shape,
                      .pinned_to = old.pinned_to,
                      .elsewhere = !scheduling_obstacle(*shape.spec, m_cluster, m_settings.scheduler).empty(),
                      .created = now,
                      .started = now,
                      .claims = old.claims}));
}

void Simulation::terminate(PodId pod) {
  // With no kubelet to wait for, a pod is gone at once.
  if (m_cluster.pod(pod).is_unplaced()) return finish_terminating(pod);
  m_cluster.update_pod(pod, [](Pod& changed) { changed.terminating = true; });
  m_terminating.emplace(m_cluster.full_name(pod), pod);
}

void Simulation::finish_terminating(PodId id) {
  const auto& pod = m_cluster.pod(id);
  const auto& shape = m_cluster.shape_of(id);
  charge_quotas(m_cluster, shape, -1);
  for (std::size_t i = 0; i < pod.claims.size(); ++i) {
    const auto claim =
        m_cluster.objects().find("PersistentVolumeClaim", shape.namespace_name.text(), pod.claims[i].text());
    if (claim && shape.spec->claim_volumes[i].claim.empty()) charge_quotas(m_cluster, QuotaUsage::of_object(claim), -1);
  }
  weigh(id, -1);
  m_cluster.update_pod(id, [](Pod& changed) { changed.phase = Pod::Phase::Deleted; });
  if (m_replaced_when_gone.erase(id) > 0) replace_victim(id);
  if (pod.node != k_no_node) m_queue.room_freed(pod.node, shape);
  wake(id, pod.preempted);
  for (const auto slot : m_refused) {
    const auto& run = *m_runs[slot];
    if (shape.namespace_name == run.applied.stored["metadata"]["namespace"].text() ||
        std::ranges::count(run.refusals, "kubelet", &Refusal::plugin) > 0)
      m_awake.insert(slot);
  }
}

std::vector<ObjectOutcome> simulate(Cluster& cluster, std::span<const Value> objects,
                                    const SimulationSettings& settings, std::span<const PodId> deleted) {
  return deliver_change(cluster, objects, settings, deleted).outcomes;
}

}  // namespace podfit

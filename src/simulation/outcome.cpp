#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "simulation/blind_spots.hpp"
#include "simulation/change.hpp"
#include "simulation/simulation.hpp"
#include "workload/custom/argo_template.hpp"
#include "workload/serving/kinds.hpp"

namespace podfit {
namespace {

/// Reads a verdict off a run that has come to rest.
class Judge {
 public:
  Judge(const Run& run, const Cluster& cluster, Scheduler& scheduler, const SimulationSettings& settings, bool explains)
      : m_run(run), m_cluster(cluster), m_scheduler(scheduler), m_settings(settings), m_explains(explains) {}

  WorkloadOutcome judge() {
    const auto& applied = m_run.applied;
    m_out.desired = m_run.controller->desired();
    m_out.strategy = m_run.controller->strategy();
    m_out.is_unchanged = applied.old && equivalent(applied.old["spec"], applied.stored["spec"]) && m_run.made.empty();
    m_out.scores = m_run.scores;
    m_out.refusals = m_run.refusals;
    m_out.unknowns = m_run.unknowns;
    m_out.autoscaler_doubt = m_run.autoscaler_doubt;
    std::ranges::sort(m_out.scores);
    m_out.loads = m_run.loads;
    auto objections = m_run.controller->objections();
    m_is_malformed = !objections.refusals.empty() && objections.refusals.front().malformed;
    if (!objections.refusals.empty()) m_out.refusals = std::move(objections.refusals);
    m_out.unknowns.insert(m_out.unknowns.begin(), objections.unknowns.begin(), objections.unknowns.end());
    count_pods();
    if (is_custom() || m_run.plays_borrower) {
      describe_roles();
    } else {
      describe(first_pod(m_run.made, m_run.controller->sample()), {});
    }
    decide();
    if (m_out.verdict < Verdict::Unknown) find_partial_gangs();
    return std::move(m_out);
  }

 private:
  bool is_made(PodId pod) const { return std::ranges::binary_search(m_run.made, pod); }

  bool is_custom() const { return !is_workload_kind(kind_of(m_run.applied.stored)); }

  void count_new_node(NodeId id) {
    static const Symbol k_type("node.kubernetes.io/instance-type");
    const auto& node = m_cluster.nodes()[id];
    if (node.added_by.empty() || !m_new_nodes.insert(id).second) return;
    const auto* type = node.labels.find(k_type);
    const ScaleUp kind{node.added_by.str(), node.pool().str(), type != nullptr ? type->str() : ""};
    auto& known = m_out.scale_ups;
    auto entry = std::ranges::find_if(
        known, [&](const ScaleUp& each) { return each.pool == kind.pool && each.type == kind.type; });
    ++(entry == known.end() ? known.emplace_back(kind) : *entry).count;
  }

  void count_pods() {
    auto pods = m_run.controller->pods(m_cluster);
    std::ranges::sort(pods);
    for (const auto id : pods) {
      const auto& pod = m_cluster.pod(id);
      if (pod.is_unplaced()) {
        (pod.created >= k_simulated_epoch ? m_stuck : m_stuck_before).push_back(id);
        continue;
      }
      // One that is still terminating has lost its node, and does not run.
      if (!pod.terminating) ++(m_run.controller->is_updated(m_cluster, id) ? m_out.updated_pods : m_out.old_pods);
      if (!pod.is_available()) m_unready.push_back(pod.name);
      if (pod.node != k_no_node) count_new_node(pod.node);
      if (is_made(id) && pod.node != k_no_node)
        m_out.placements.push_back({pod.name, m_cluster.nodes()[pod.node].name});
    }
    m_out.scheduled = std::ssize(m_out.placements);
    m_out.pending = std::ssize(m_stuck);
    m_out.unplaced_live_pods = m_stuck_before;
    m_out.is_update = is_custom() ? m_run.replaces_pods
                                  : m_run.applied.old && !equivalent(template_of(m_run.applied.old)["spec"],
                                                                     template_of(m_run.applied.stored)["spec"]);
    if (!m_run.is_truncated) return;
    if (m_stuck.empty())
      m_out.unknowns.push_back(
          fmt::format("it is past the pod limit, so only its first {} simulated",
                      counted(std::ssize(m_run.made), "pod") + (m_run.made.size() == 1 ? " was" : " were")));
    if (!m_stuck.empty()) m_out.pending = std::max(m_out.pending, m_out.desired - std::ssize(pods) + m_out.pending);
  }

  const Admitted* admitted_of(PodId pod) const {
    const auto found = std::ranges::find(m_run.templates, m_cluster.shape_of(pod).spec, &ResolvedTemplate::spec);
    return found == m_run.templates.end() ? nullptr : &found->admitted;
  }

  /// The first of `pods` that the change has made and kept, or else the sample, as admitted.
  Admitted first_pod(std::span<const PodId> pods, const PodRequest& sample) const {
    const auto first = std::ranges::find_if(pods, [&](PodId id) { return is_made(id) && m_cluster.pod(id).exists(); });
    if (first != pods.end()) return *admitted_of(*first);
    const auto tried = std::ranges::find_if(
        m_run.templates, [&](const ResolvedTemplate& each) { return each.submitted.same_node(sample.pod); });
    if (tried != m_run.templates.end()) return tried->admitted;
    const auto name =
        sample.name.empty() ? sample.pod["metadata"]["generateName"].str().substr(0, 58) + name_suffix(0) : sample.name;
    return admit_pod(pod_of(sample, name, m_cluster.nodes()), m_cluster, m_settings);
  }

  /// Everything that comes before the pod's own admission, and then that.
  Trail whole_trail(const Trail& operators, const Admitted& admitted) const {
    auto trail = m_run.applied.trail;
    for (const auto* later : {&operators, &m_run.trail, &admitted.trail}) trail.add(*later);
    return trail;
  }

  void describe(const Admitted& admitted, const Trail& operators) {
    // With no nodes a DaemonSet makes no pod, but admission is the same for all that it would make.
    if (m_cluster.nodes().size() == 0 && m_run.made.empty() && m_run.applied.stored["kind"].text() == "DaemonSet")
      m_out.refusals = admitted.refusals;
    m_out.pod = admitted.object;
    m_out.trail = whole_trail(operators, admitted);
    m_out.warnings = admitted.warnings;
    m_out.dry_run = admitted.dry_run;
    m_priority_is_assumed = admitted.priority_is_assumed;
  }

  void describe_roles() {
    const auto roles = m_run.controller->roles(m_cluster);
    const auto& stuck = m_stuck.empty() ? m_stuck_before : m_stuck;
    const auto fails = [&](const Role& role) {
      if (!stuck.empty()) return std::ranges::count(role.pods, stuck.front()) > 0;
      const auto is_updated = [&](PodId id) { return m_run.controller->is_updated(m_cluster, id); };
      return !m_out.refusals.empty() && std::ranges::count_if(role.pods, is_updated) < role.desired;
    };
    if (const auto failing = std::ranges::find_if(roles, fails); failing != roles.end())
      m_out.focus = static_cast<std::size_t>(failing - roles.begin());
    for (const auto& role : roles) {
      const auto admitted = first_pod(role.pods, role.sample);
      if (m_out.roles.size() == m_out.focus) describe(admitted, role.trail);
      m_out.roles.push_back({role.name, role.site, admitted.object, role.sample.pod, whole_trail(role.trail, admitted),
                             role.desired, std::ssize(placed_of(role.pods)), role.most, role.pods_per_replica});
    }
  }

  std::vector<PodId> placed_of(std::vector<PodId> pods) const {
    std::erase_if(pods, [&](PodId id) { return !m_cluster.pod(id).is_active() || !m_cluster.pod(id).holds_node(); });
    return pods;
  }

  void find_partial_gangs() {
    for (auto& [name, size, pods] : m_run.controller->gangs(m_cluster)) {
      auto placed = placed_of(std::move(pods));
      if (placed.empty() || std::ssize(placed) >= size) continue;
      auto& gang = m_out.partial_gangs.emplace_back(PartialGang{name, size, std::ssize(placed)});
      for (const auto pod : placed) {
        for (const auto& [resource, amount] : m_cluster.spec_of(pod).requests) gang.held[resource] += amount;
      }
    }
  }

  void diagnose(PodId id) {
    const auto& pod = m_cluster.pod(id);
    m_out.stuck_pod = pod.name;
    if (const auto* admitted = admitted_of(id)) m_out.stuck_tree = admitted->object;
    if (is_made(id) && !pod.reported.empty()) {
      m_out.diagnosis.blockers = {{{},
                                   {{.detail = pod.reported.str(),
                                     .at = m_out.stuck_tree["spec"]["nodeName"],
                                     .permanent = true,
                                     .plugin = "NodeName"}}}};
      return;
    }
    const bool is_modelled = m_cluster.nodes().size() > 0 &&
                             scheduling_obstacle(m_cluster.spec_of(id), m_cluster, m_settings.scheduler).empty();
    if (is_modelled && (m_explains || m_priority_is_assumed))
      m_out.diagnosis = scheduler::diagnose(m_scheduler.cycle_for(id));
    if (is_modelled && !m_out.diagnosis.fits) return;
    // The cluster knows something that podfit does not, so its own words stand.
    const auto reported = pod.reported.text();
    m_out.diagnosis = {
        std::string(reported.substr(0, std::min(reported.find(" no new claims"), reported.find(" preemption: ")))),
        {},
        {}};
  }

  /// Whether the change asks for more pods than the live object did.
  bool grows() const {
    const auto& old = m_run.applied.old;
    if (is_custom()) return !old || m_out.desired > make_controller({m_cluster, old, old})->desired();
    const auto count = [](const Value& object) {
      return object["spec"]["replicas"].integer_or(object["spec"]["parallelism"].integer_or(0));
    };
    return count(m_run.applied.stored) > count(m_run.applied.old);
  }

  /// Whether its pods were refused before the change too: the controller is asked for the same, or for fewer of them.
  bool was_refused_before() const {
    const auto& [manifest, stored, old, refusals, trail] = m_run.applied;
    const auto but_count = [](const Value& object) {
      return object["spec"].without("replicas").without("parallelism");
    };
    // A CronJob has no pods between its runs, nor has an idle service, so their absence shows no earlier failure.
    return old && m_run.made.empty() && !grows() && equivalent(but_count(old), but_count(stored)) &&
           stored["kind"].text() != "CronJob" && m_out.strategy != workload::k_cold_start && !lacks_what_is_pruned();
  }

  bool lacks_what_is_pruned() const {
    return std::ranges::any_of(m_settings.delivery.vanished, [&](const Value& gone) {
      const auto kind = gone["kind"].text();
      const auto* field = kind == "PriorityClass"
                              ? "priorityClassName"
                              : (kind == "RuntimeClass" ? "runtimeClassName" : "serviceAccountName");
      const auto is_for_it = [&](const Refusal& refusal) {
        return refusal.plugin == (kind == "PriorityClass" ? "Priority" : kind);
      };
      return m_out.pod["spec"][field] == gone["metadata"]["name"] && std::ranges::any_of(m_out.refusals, is_for_it);
    });
  }

  /// Why a failure may not be real; empty if it is.
  std::string doubt() const {
    const auto kind = m_run.applied.stored["kind"].text();
    if (m_run.guesses_at_rollout && (!m_stuck.empty() || !m_out.refusals.empty())) {
      return fmt::format("a rollout would fail, but the snapshot holds no {} to say whether the template changes",
                         kind);
    }
    if (!m_stuck.empty() && m_priority_is_assumed &&
        !std::ranges::all_of(m_out.diagnosis.blockers, &Blocker::is_permanent)) {
      return "it fits only if it preempts, and the snapshot holds no PriorityClasses to say whether it may";
    }
    return {};
  }

  void decide() {
    const bool has_stuck_pod = !m_stuck.empty() || !m_stuck_before.empty();
    if (has_stuck_pod) diagnose(m_stuck.empty() ? m_stuck_before.front() : m_stuck.front());
    if (auto reason = doubt(); !reason.empty()) {
      m_out.verdict = Verdict::Unknown;
      m_out.unknowns.push_back(std::move(reason));
    } else if (has_stuck_pod) {
      m_out.verdict = Verdict::Pending;
      m_out.message = m_out.diagnosis.message;
      const bool holds_back_more = grows() && !m_run.is_done;
      m_out.is_preexisting = m_stuck.empty() && (m_out.refusals.empty() ? !holds_back_more : was_refused_before());
    } else if (!m_out.refusals.empty()) {
      const bool is_bare = m_run.applied.stored["kind"].text() == "Pod";
      m_out.verdict =
          m_is_malformed || (is_bare && m_out.refusals.front().malformed) ? Verdict::Invalid : Verdict::Rejected;
      m_out.message = m_out.refusals.front().message;
      m_out.is_preexisting = was_refused_before();
    } else {
      if (!m_run.is_done && (m_out.unknowns.empty() || !is_custom()))
        m_out.unknowns.push_back("its controller waits for pods that are not ready, or whose node is down: " +
                                 abridged(m_unready));
      // A DaemonSet only follows the nodes that others call for.
      if (m_run.applied.stored["kind"].text() == "DaemonSet") m_out.scale_ups.clear();
      if (!m_out.scale_ups.empty()) m_out.verdict = Verdict::ScalesUp;
      if (!m_out.unknowns.empty() || m_cluster.nodes().size() == 0) m_out.verdict = Verdict::Unknown;
      m_out.unscaled = m_run.unscaled;
    }
    if (auto reason = blind_spot(m_cluster, m_run.applied, m_out); !reason.empty()) {
      m_out.verdict = Verdict::Unknown;
      m_out.message.clear();
      m_out.unknowns.push_back(std::move(reason));
    }
  }

  const Run& m_run;
  const Cluster& m_cluster;
  Scheduler& m_scheduler;
  const SimulationSettings& m_settings;
  bool m_explains;
  WorkloadOutcome m_out;
  std::vector<PodId> m_stuck;
  std::vector<PodId> m_stuck_before;
  std::vector<std::string> m_unready;
  std::set<NodeId> m_new_nodes;
  bool m_priority_is_assumed = false;
  bool m_is_malformed = false;
};

/// For an object that got no controller: one that was refused, or a custom resource.
std::optional<WorkloadOutcome> outcome_without_pods(const AppliedObject& applied) {
  const auto name = name_of(applied.manifest);
  // A removed API version still names a workload.
  const bool is_workload = is_workload_kind(name.kind) && !applied.refusals.empty();
  const bool is_unserved = check_served(applied.manifest).has_value();
  if (!is_workload && (is_unserved || !may_make_pods(name.api_version, name.kind))) return std::nullopt;
  WorkloadOutcome out;
  const auto& spec = (applied.stored ? applied.stored : applied.manifest)["spec"];
  out.desired =
      spec["replicas"].integer_or(spec["parallelism"].integer_or(is_workload && name.kind != "DaemonSet" ? 1 : 0));
  if (applied.refusals.empty()) {
    out.verdict = Verdict::Unknown;
    out.unknowns.push_back(fmt::format(
        "{} is not a kind that podfit models, and it may make pods; describe it under kinds in .podfit.yaml",
        qualified_kind(name.api_version, name.kind)));
  } else {
    out.verdict = applied.refusals.front().malformed ? Verdict::Invalid : Verdict::Rejected;
    out.message = applied.refusals.front().message;
    out.refusals = applied.refusals;
  }
  return out;
}

/// A live Rollout that borrows the object's template updates with it, which is stated unless a run plays it.
template <class Runs>
std::optional<WorkloadOutcome> with_borrowers(std::optional<WorkloadOutcome> workload, const AppliedObject& applied,
                                              const Cluster& cluster, const Runs& runs) {
  if (!applied.refusals.empty()) return workload;
  for (const auto& name : workload::rollouts_updated_by(cluster, applied.stored, applied.old)) {
    const auto is_it = [&](const auto& run) { return run && name_of(run->applied.manifest) == name; };
    if (std::ranges::any_of(runs, is_it)) continue;
    if (!workload) workload.emplace();
    workload->verdict = std::min(workload->verdict, Verdict::Unknown);
    workload->unknowns.push_back(
        fmt::format("{} borrows its template, and will update; check that Rollout with it", name.str()));
  }
  return workload;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  constexpr std::string_view k_names[] = {"invalid", "pending", "rejected", "unknown", "scales-up", "runs"};
  return k_names[static_cast<int>(verdict)];
}

PodSite site_of(const Value& manifest, const WorkloadOutcome& workload) {
  if (!workload.roles.empty()) return workload.roles[workload.focus].site;
  if (!is_workload_kind(kind_of(manifest))) return {};
  auto path = pod_spec_path_of(manifest);
  path.pop_back();
  return PodSite::of_template(path, {"spec", "replicas"});
}

Victim Simulation::fate_of(PodId id) const {
  const auto& nodes = m_cluster.nodes();
  Victim victim{m_cluster.full_name(id), nodes[m_cluster.pod(id).node].name,
                !m_cluster.shape_of(id).owner_name.empty()};
  const auto* replacement = find_in(m_replacements, id);
  victim.is_settled = replacement != nullptr
                          ? m_cluster.pod(*replacement).exists() && !m_cluster.pod(*replacement).elsewhere
                          : !victim.has_controller;
  if (replacement != nullptr && m_cluster.pod(*replacement).holds_node())
    victim.replacement_node = nodes[m_cluster.pod(*replacement).node].name;
  return victim;
}

ObjectOutcome Simulation::outcome(std::size_t slot, bool explains) const {
  if (const auto* finished = find_in(m_finished, slot)) return **finished;
  const auto& run = *m_runs[slot];
  if (!run.controller)
    return {run.applied, with_borrowers(outcome_without_pods(run.applied), run.applied, m_cluster, m_runs)};
  auto workload = Judge(run, m_cluster, m_scheduler, m_settings, explains).judge();
  for (const auto pod : workload.verdict == Verdict::Pending && !m_answers.empty() ? run.controller->pods(m_cluster)
                                                                                   : std::vector<PodId>()) {
    if (m_cluster.pod(pod).name == workload.stuck_pod) workload.answers = answers_for(pod);
  }
  for (const auto victim : run.victims) workload.victims.push_back(fate_of(victim));
  std::ranges::sort(workload.victims, {}, &Victim::name);
  if (run.plays_borrower) return {run.applied, std::move(workload)};
  return {run.applied, with_borrowers(std::move(workload), run.applied, m_cluster, m_runs)};
}

}  // namespace podfit

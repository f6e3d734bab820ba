// `capacity --for`: creates and schedules one pod after another, until one is refused or finds no node.

#include <fmt/core.h>

#include <algorithm>

#include "analysis/capacity.hpp"
#include "autoscaler/autoscaler.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/kinds.hpp"
#include "model/objects.hpp"
#include "simulation/blind_spots.hpp"
#include "simulation/change.hpp"
#include "simulation/queue.hpp"
#include "simulation/run.hpp"

namespace podfit {
namespace {

bool is_full_quota(const Refusal& refusal) {
  return refusal.plugin == "ResourceQuota" && std::ranges::count(refusal.bounds, "hard", &Refusal::Bound::field) > 0;
}

/// A DaemonSet has one pod for each node, and no replicas to count.
bool has_replicas(const Cluster& cluster, const Value& object) {
  const auto kind = kind_of(object);
  return kind == "PodTemplate" || (has_controller(cluster, kind) && kind != "DaemonSet");
}

/// A Pod or a PodTemplate stands for new pods like it, whatever is live under its name.
Value as_new_workload(const Value& object) {
  const auto kind = object["kind"].text();
  if (kind != "Pod" && kind != "PodTemplate") return object;
  const auto& metadata = object["metadata"];
  const auto prefix = metadata["name"].str().substr(0, 57) + '-';
  return (kind == "Pod" ? object : object["template"])
      .with("apiVersion", object["apiVersion"])
      .with("kind", Value::string("Pod"))
      .with({"metadata", "namespace"}, metadata["namespace"])
      .with({"metadata", "generateName"}, Value::string(prefix))
      .with({"metadata", "name"}, metadata["name"].with_scalar(Value::Type::String, prefix + name_suffix(0)));
}

/// A StatefulSet that wants every ordinal at once, and replaces no pod.
Value without_end(const Value& set) {
  const auto start = std::clamp<std::int64_t>(set["spec"]["ordinals"]["start"].integer_or(0), 0, INT32_MAX);
  return set.with({"spec", "replicas"}, Value::integer(INT32_MAX - start))
      .with({"spec", "podManagementPolicy"}, Value::string("Parallel"))
      .with({"spec", "updateStrategy"}, Value::object({{"type", Value::string("OnDelete")}}));
}

/// Whether a rule of the pod, or of any other, names one of the labels that set this pod apart from its siblings.
bool are_labels_selected(const PodRequest& request, const Cluster& cluster) {
  const auto spec = to_json(request.pod["spec"]);
  return std::ranges::any_of(request.labels, [&](const Member& label) {
    const auto names_it = [&](const PodTerm& term) {
      return std::ranges::count(term.selector.requirements, Symbol(label.key), &Requirement::key) > 0;
    };
    return spec.find(label.key) != std::string::npos ||
           std::ranges::any_of(cluster.shape_index().with_pod_terms(), [&](ShapeId id) {
             const auto& other = *cluster.shape(id).spec;
             return std::ranges::any_of(other.affinity, names_it) ||
                    std::ranges::any_of(other.anti_affinity, names_it) ||
                    std::ranges::any_of(other.preferred_pods, names_it);
           });
  });
}

/// Takes a controller's requests, and schedules each pod at once. It deletes no pod, so nothing is preempted.
class Filler final : private PodControl, private SchedulingQueue::Listener {
 public:
  Filler(Cluster& cluster, const SimulationSettings& settings, const AppliedObject& applied)
      : m_cluster(cluster),
        m_settings(settings),
        m_scheduler(cluster, settings.scheduler),
        m_queue(cluster, m_scheduler, settings),
        m_run{applied},
        m_is_ordinal(applied.stored["kind"].text() == "StatefulSet") {
    const auto object = m_is_ordinal ? without_end(applied.stored) : applied.stored;
    m_run.controller = OwnedController(make_controller({cluster, object, applied.old}));
    m_request = m_run.controller->sample();
    if (const auto roles = m_run.controller->roles(cluster); !roles.empty()) {
      // A head or a master is one of a kind, even where there are fewer workers.
      m_role = *std::ranges::max_element(
          roles, {}, [](const Role& each) { return std::pair(!each.site.replicas.empty(), each.desired); });
      m_request = m_role->sample;
      if (roles.size() == 1 && m_run.controller->gangs(cluster).empty()) m_role.reset();
    }
    if (!m_request.pod["metadata"]["generateName"].empty()) m_request.name.clear();
    m_keeps_labels = are_labels_selected(m_request, cluster);
  }

  /// `outcome` gets what findings are made of.
  void fill(Fit& fit, WorkloadOutcome& outcome) {
    if (auto [refusals, unknowns] = m_run.controller->objections(); !refusals.empty() || !m_request.pod) {
      fit.refusals = std::move(refusals);
      if (!unknowns.empty()) fit.count.reset();
      outcome.unknowns = std::move(unknowns);
      return;
    }
    if (m_role) fit.noun = m_role->name.empty() ? "pod" : m_role->name + " pod";
    fit.live = std::ranges::count_if(m_role ? m_role->pods : m_run.controller->pods(m_cluster), [&](PodId id) {
      return m_cluster.pod(id).is_active() && m_cluster.pod(id).holds_node();
    });
    add_pods();
    fit.count = std::ssize(m_placed);
    for (const auto id : m_placed) {
      const auto& node = m_cluster.nodes()[id];
      ++fit.nodes[node.name];
      ++fit.pools[node.pool()];
      ++fit.zones[node.zone()];
    }
    fit.refusals = m_run.refusals;
    fit.is_truncated = m_run.is_truncated;
    fit.is_quota_bound = !fit.refusals.empty() && std::ranges::all_of(fit.refusals, is_full_quota);
    if (fit.is_quota_bound && !m_stuck) go_on_without_quotas();
    fit.room_on_nodes = std::ssize(m_placed);
    if (!m_run.templates.empty()) {
      fit.requests = scheduler_amounts(m_run.templates.front().spec->requests);
      outcome.pod = m_run.templates.front().admitted.object;
    }
    outcome.scheduled = 1;
    outcome.unknowns = m_run.unknowns;
    if (m_stuck && m_cluster.pod(*m_stuck).elsewhere) {
      fit.count.reset();
    } else if (m_stuck) {
      explain(*m_stuck, fit);
    }
    if (auto reason = blind_spot(m_cluster, m_run.applied, outcome); !reason.empty())
      outcome.unknowns.push_back(std::move(reason));
  }

 private:
  const Cluster& cluster() const override { return m_cluster; }
  bool create_object(const Value& object) override { return creator().create_object(object); }
  Value replace_object(const Value& object) override { return creator().replace_object(object); }
  void delete_pod(PodId /*pod*/) override {}
  std::size_t deletion_rank(PodId /*pod*/) const override { return 0; }
  void bound(PodId /*pod*/, const scheduler::Ranking& /*ranking*/) override {}
  void preempted(PodId /*victim*/, PodId /*by*/) override {}

  std::optional<PodId> create_pod(const PodRequest& request) override {
    auto alike = request;
    if (!m_keeps_labels) alike.labels.clear();
    const auto id = creator().create_pod(alike, ++m_clock);
    return id && place(*id) ? id : std::nullopt;
  }

  PodCreator creator() { return {m_cluster, m_settings, m_run}; }

  bool place(PodId id) {
    const auto& pod = m_cluster.pod(id);
    if (pod.is_unplaced() && pod.reported.empty()) {
      m_queue.add(id);
      m_queue.run(*this);
    }
    if (pod.node == k_no_node) {
      m_cluster.update_pod(id, [](Pod& changed) { changed.nominated = k_no_node; });
      m_stuck = id;
      return false;
    }
    if (m_run.note_kubelet_refusal(m_cluster, id)) return false;
    m_placed.push_back(pod.node);
    return true;
  }

  void add_pods() {
    if (m_is_ordinal) {
      m_run.controller->sync(*this);
    } else {
      while (create_pod(m_request)) {
      }
    }
  }

  void go_on_without_quotas() {
    const auto namespace_name = m_run.applied.stored["metadata"]["namespace"].text();
    for (const auto& quota : m_cluster.objects().list("ResourceQuota", namespace_name)) m_cluster.delete_object(quota);
    m_run.refusals.clear();
    add_pods();
  }

  void explain(PodId id, Fit& fit) {
    if (const auto reported = m_cluster.pod(id).reported; !reported.empty()) {
      fit.diagnosis.message = reported.str();
      return;
    }
    fit.diagnosis = scheduler::diagnose(m_scheduler.cycle_for(id));
    if (!fit.refusals.empty() || !m_cluster.spec_of(id).gates.empty()) return;
    const auto context = autoscaler_context(m_cluster, m_settings);
    for (const auto& each : autoscaler::find_autoscalers(context)) {
      const auto round = each->provision(context, std::span(&id, 1));
      if (!round.nodes.empty()) {
        const auto& node = round.nodes.front().node;
        fit.growth = fmt::format("{} would add a node to the pool {}", node.added_by.text(), node.pool().text());
        return;
      }
      for (const auto& [pod, answer] : round.unhelped) {
        if (!fit.growth.empty() && !answer->is_unknown) continue;
        fit.growth = fmt::format("{} {}: {}", answer->autoscaler,
                                 answer->is_unknown ? "might add a node" : "would add no node", answer->message);
      }
    }
  }

  Cluster& m_cluster;
  const SimulationSettings& m_settings;
  Scheduler m_scheduler;
  SchedulingQueue m_queue;
  Run m_run;
  bool m_is_ordinal;  ///< Each pod has a name and claims of its own, which only its controller knows.
  PodRequest m_request;
  std::optional<Role> m_role;  ///< The largest, of a custom resource whose pods are not all its replicas.
  bool m_keeps_labels = true;  ///< Without labels of their own, pods share a shape and the work of scheduling it.
  std::int64_t m_clock = k_simulated_epoch;
  std::vector<NodeId> m_placed;
  std::optional<PodId> m_stuck;
};

/// Running out of room is the answer. A pod that is refused however much room there is, is a finding.
Fit count_for(Cluster& cluster, const SimulationSettings& settings, const Value& object, ObjectOutcome& outcome) {
  const Cluster::Fork fork(cluster);
  Fit fit{name_of(object), 0};
  outcome.applied = apply_object(cluster, as_new_workload(object), settings.plugins);
  outcome.applied.manifest = object;
  fit.refusals = outcome.applied.refusals;
  if (!fit.refusals.empty()) return fit;

  WorkloadOutcome workload;
  Filler(cluster, settings, outcome.applied).fill(fit, workload);
  const auto is_for_good = [](const Refusal& each) {
    return !is_full_quota(each) && !each.message.starts_with("OutOf");
  };
  if (fit.count == 0 && std::ranges::any_of(fit.refusals, is_for_good)) {
    workload.refusals = fit.refusals;
    workload.verdict = fit.refusals.front().malformed ? Verdict::Invalid : Verdict::Rejected;
    workload.message = fit.refusals.front().message;
    workload.desired = 1;
    workload.scheduled = 0;
  } else if (!workload.unknowns.empty()) {
    workload.verdict = Verdict::Unknown;
  }
  outcome.workload = std::move(workload);
  return fit;
}

std::string conclusion_of(const Fit& fit) {
  if (!fit.count) return "it is not known how many more replicas of " + fit.workload.str() + " fit";
  return fmt::format("{}{} of {} {}", fit.is_truncated ? "at least " : "",
                     counted(*fit.count, (fit.live > 0 ? "more " : "") + fit.noun), fit.workload.str(),
                     *fit.count == 1 ? "fits" : "fit");
}

}  // namespace

Result<CheckResult> how_many_fit(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects) {
  if (std::ranges::none_of(objects, [&](const Value& each) { return has_replicas(cluster, each); })) {
    return fail(
        "--for: nothing there has replicas to count; give a Deployment, StatefulSet, ReplicaSet, "
        "ReplicationController, Job, CronJob, Pod, PodTemplate or a custom workload");
  }
  CheckResult result;
  result.question = CheckResult::Question::Capacity;
  if (auto known = require_nodes_and_pods(cluster, result); !known) return fail(known.error());

  const Cluster::Fork fork(cluster);
  result.outcomes.resize(objects.size());
  for (const auto slot : apply_order(objects, cluster)) {
    const auto& object = objects[slot];
    if (has_replicas(cluster, object)) continue;
    result.outcomes[slot].applied = apply_object(cluster, object, settings.plugins);
    const auto name = name_of(object);
    if (name.kind != "DaemonSet" && !may_make_pods(name.api_version, name.kind)) continue;
    result.findings.push_back({"not-evaluated", Severity::Note, name.str() + ": its new pods are not counted", name});
  }
  CapacityReport report;
  std::vector<std::string> conclusions;
  for (std::size_t slot = 0; slot < objects.size(); ++slot) {
    if (!has_replicas(cluster, objects[slot])) continue;
    report.fits.push_back(count_for(cluster, settings, objects[slot], result.outcomes[slot]));
    conclusions.push_back(conclusion_of(report.fits.back()));
  }
  std::ranges::move(predictions(result.outcomes, cluster), std::back_inserter(result.findings));
  for (auto& outcome : result.outcomes) {
    if (outcome.workload && outcome.workload->verdict == Verdict::Unknown) result.has_unknowns = true;
    outcome.workload.reset();
  }
  result.conclusion = join(conclusions, ", or\n");
  if (!cluster.saw("Pod")) result.conclusion += ", if the nodes are empty";
  if (conclusions.size() > 1) result.conclusion += "; each is counted alone, without the others";
  result.capacity = std::make_shared<const CapacityReport>(std::move(report));
  return result;
}

}  // namespace podfit

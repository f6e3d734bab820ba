#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "analysis/headroom.hpp"
#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "simulation/simulation.hpp"
#include "workload/controller.hpp"
#include "workload/neighbourhood.hpp"
#include "workload/replica_bounds.hpp"

namespace podfit {
namespace {

/// How far something may scale the pods of one template.
struct Growth {
  std::size_t slot;  ///< Of the workload if the change has it, or else of its autoscaler.
  Value workload;
  Value pod;  ///< A template, or a pod as its controller submits it.
  std::int64_t replicas;
  std::int64_t most;
  Value written;      ///< The maximum.
  std::string field;  ///< What it is called.
  std::string whose;  ///< "HorizontalPodAutoscaler ml/web", "its predictor".
  WorkloadOutcome* outcome;
  std::int64_t pods_per_replica = 1;  ///< `replicas` and `most` count pods; `written` counts these groups of them.
  Value raised = {};                  ///< The minimum, if a live workload that the change lacks has yet to grow to it.
};

/// A controller of its own for only the pods that are added, so that those which run stay as the change left them.
Value more_of(const Growth& growth) {
  const auto& workload = growth.workload;
  auto labels = growth.pod["metadata"]["labels"];
  if (labels.empty()) labels = labels.with("app", workload["metadata"]["name"]);
  const auto pod_template = Value::object({{"spec", growth.pod["spec"].without("restartPolicy")}})
                                .with({"metadata", "labels"}, labels)
                                .with({"metadata", "annotations"}, growth.pod["metadata"]["annotations"]);
  auto spec = Value::object({{"replicas", Value::integer(growth.most - growth.replicas)}, {"template", pod_template}});
  const auto& selector = workload["spec"]["selector"];
  const bool has_selector = is_workload_kind(kind_of(workload)) && workload["kind"].text() != "ReplicationController";
  spec = spec.with("selector", has_selector ? selector : Value::object({{"matchLabels", labels}}));
  const bool has_claims = !workload["spec"]["volumeClaimTemplates"].empty();
  if (has_claims) {
    spec = spec.with("volumeClaimTemplates", workload["spec"]["volumeClaimTemplates"])
               .with("podManagementPolicy", Value::string("Parallel"));
  }
  return Value::object({{"apiVersion", Value::string("apps/v1")},
                        {"kind", Value::string(has_claims ? "StatefulSet" : "ReplicaSet")}})
      .with({"metadata", "name"}, Value::string(workload["metadata"]["name"].str().substr(0, 40) + "-more"))
      .with({"metadata", "namespace"}, workload["metadata"]["namespace"])
      .with("spec", spec);
}

Finding shortfall_finding(const ObjectOutcome& trial, const Growth& growth, const AtMaximum& reached,
                          const Cluster& cluster) {
  auto finding =
      reached.verdict == Verdict::Pending ? pending_finding(trial, cluster) : refusal_finding(trial, cluster);
  finding.rule = "hpa-maximum-unreachable";
  finding.severity = Severity::Warning;
  finding.object = name_of(growth.workload);
  finding.slot = growth.slot;
  finding.message = fmt::format("{}: at the maximum of {}, only {} of {} pods would run", finding.object->str(),
                                growth.whose, reached.running, reached.replicas);
  finding.help = fmt::format("{} {} to {}, or make room for the rest", growth.written ? "lower" : "set", growth.field,
                             reached.running / growth.pods_per_replica);
  auto bound = growth.written;
  if (const auto least = growth.raised.integer_or(0); reached.running < least) {
    bound = growth.raised;
    finding.severity = Severity::Error;
    finding.key = "minimum";
    finding.message = fmt::format("{}: at the minimum of {}, only {} of {} pods will run", finding.object->str(),
                                  growth.whose, reached.running, least);
    finding.help = fmt::format("lower the minimum to {}, or make room for the rest", reached.running);
  }
  if (reached.running < growth.pods_per_replica) finding.help = "make room for its pods";
  if (const auto span = bound.span()) finding.labels.insert(finding.labels.begin(), {span});
  return finding;
}

std::int64_t count_in(const Value& written, std::int64_t fallback) {
  return std::min<std::int64_t>(parse_integer(written.text()).value_or(fallback), INT32_MAX);
}

/// The maxima that bear on a change.
class Growths {
 public:
  Growths(const Cluster& cluster, std::vector<ObjectOutcome>& outcomes) : m_cluster(cluster), m_outcomes(outcomes) {
    std::set<std::string> namespaces;
    for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
      const auto& manifest = outcomes[slot].applied.manifest;
      m_slots[key_of(manifest)] = slot;
      namespaces.insert(manifest["metadata"]["namespace"].str());
      if (outcomes[slot].workload) add_roles(slot);
    }
    for (const auto& home : namespaces) {
      for (const auto& scaler : cluster.objects().list("ScaledObject.keda.sh", home)) {
        if (!is_paused(scaler)) add_scaler(scaler, "maxReplicaCount", k_keda_maximum);
      }
      for (const auto& scaler : cluster.objects().list("HorizontalPodAutoscaler", home)) {
        if (!is_kept_by_keda(cluster, scaler)) add_scaler(scaler, "maxReplicas", 0);
      }
    }
  }

  std::vector<Growth> found;

 private:
  using Key = std::tuple<std::string, std::string, std::string>;

  static Key key_of(const Value& object) {
    return {object["metadata"]["namespace"].str(), kind_of(object), object["metadata"]["name"].str()};
  }

  void add_roles(std::size_t slot) {
    auto& [applied, workload] = m_outcomes[slot];
    for (const auto& role : workload->roles) {
      if (!role.most) continue;
      const auto most = std::min<std::int64_t>(count_in(role.most, 0) * role.pods_per_replica, INT32_MAX);
      found.push_back({slot, applied.stored, role.submitted, role.desired, most, role.most, "the maximum",
                       role.name.empty() ? "its autoscaler" : "its " + role.name, &*workload, role.pods_per_replica});
    }
  }

  Value target_of(const Value& scaler) const {
    const auto& reference = scaler["spec"]["scaleTargetRef"];
    const auto home = scaler["metadata"]["namespace"].text();
    const auto name = reference["name"].text();
    const auto kind = reference["kind"] ? reference["kind"].text() : "Deployment";
    return m_cluster.objects().find(is_workload_kind(kind) ? std::string(kind) : kind_of(reference), home, name);
  }

  void add_scaler(const Value& scaler, const char* field, std::int64_t fallback) {
    const auto target = target_of(scaler);
    const auto* target_slot = find_in(m_slots, key_of(target));
    const auto* slot = target_slot != nullptr ? target_slot : find_in(m_slots, key_of(scaler));
    if (!target || slot == nullptr || !has_controller(m_cluster, kind_of(target))) return;
    auto* outcome = target_slot != nullptr && m_outcomes[*slot].workload ? &*m_outcomes[*slot].workload : nullptr;
    auto pod = template_of(target);
    auto replicas = target["spec"]["replicas"].integer_or(-1);
    if (is_workload_kind(kind_of(target))) {
      if (outcome != nullptr) pod = pod.with({"metadata", "labels"}, outcome->pod["metadata"]["labels"]);
    } else {
      // One whose replicas are groups of pods has no one pod to add more of.
      const auto controller = make_controller({m_cluster, target, target});
      if (controller->roles(m_cluster).size() != 1 || !controller->gangs(m_cluster).empty()) return;
      pod = outcome != nullptr && !outcome->roles.empty() ? outcome->roles.front().submitted : controller->sample().pod;
      replicas = controller->desired();
    }
    // Only KEDA, which alone has a maximum by default, wakes a workload with no replicas.
    if (replicas < 0 || (replicas == 0 && fallback == 0)) return;
    const auto& written = scaler["spec"][field];
    found.push_back(
        {*slot, target, pod, replicas, count_in(written, fallback), written, field, name_of(scaler).str(), outcome});
    if (const auto bounds = ReplicaBounds::of(scaler, target); bounds && replicas < bounds->least)
      found.back().raised = bounds->applied_to(target)["spec"]["replicas"];
  }

  const Cluster& m_cluster;
  std::vector<ObjectOutcome>& m_outcomes;
  std::map<Key, std::size_t> m_slots;
};

}  // namespace

void report_hpa_maxima(Cluster& cluster, const SimulationSettings& settings, CheckResult& result) {
  if (cluster.nodes().size() == 0) return;
  Scheduler scheduler(cluster, settings.scheduler);
  std::optional<Simulation> start;
  const Growths growths(cluster, result.outcomes);
  for (const auto& growth : growths.found) {
    auto* workload = growth.outcome;
    if (growth.most <= growth.replicas || (workload != nullptr && workload->verdict <= Verdict::Unknown)) continue;
    if (!start) start.emplace(cluster, scheduler, settings);
    const Cluster::Fork fork(cluster);
    auto simulation = *start;
    const auto more = more_of(growth);
    // It is no new object, and must not count against a quota as one.
    cluster.put_object(with_defaults(more.with({"spec", "replicas"}, Value::integer(0))));
    simulation.apply(0, more);
    simulation.scale_up();
    const auto trial = simulation.outcome(0);
    if (!trial.applied.refusals.empty()) continue;
    const AtMaximum reached{growth.most, growth.replicas + trial.workload->updated_pods, trial.workload->verdict};
    if (workload != nullptr && (!workload->at_maximum || reached.verdict < workload->at_maximum->verdict))
      workload->at_maximum = reached;
    if (reached.verdict >= Verdict::Unknown) continue;
    auto& finding = result.findings.emplace_back(shortfall_finding(trial, growth, reached, cluster));
    if (workload != nullptr && workload->roles.size() > 1) finding.key = growth.whose;
    if (finding.labels.empty()) add_label(finding, name_label(result.outcomes[growth.slot].applied.manifest));
  }
}

}  // namespace podfit

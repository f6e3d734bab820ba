#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "analysis/headroom.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "simulation/simulation.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace {

using Key = std::tuple<std::string, std::string, std::string>;

/// A controller of its own for only the pods that are added, so that those which run stay as the change left them.
Value more_of(const Value& workload, const Value& labels, std::int64_t count) {
  auto spec = Value::object({{"replicas", Value::integer(count)}, {"selector", workload["spec"]["selector"]}})
                  .with("template", template_of(workload).with({"metadata", "labels"}, labels));
  const bool has_claims = !workload["spec"]["volumeClaimTemplates"].empty();
  if (has_claims) {
    spec = spec.with("volumeClaimTemplates", workload["spec"]["volumeClaimTemplates"])
               .with("podManagementPolicy", Value::string("Parallel"));
  }
  if (workload["kind"].text() == "ReplicationController")
    spec = spec.with("selector", Value::object({{"matchLabels", spec["selector"]}}));
  return Value::object({{"apiVersion", Value::string("apps/v1")},
                        {"kind", Value::string(has_claims ? "StatefulSet" : "ReplicaSet")}})
      .with({"metadata", "name"}, Value::string(workload["metadata"]["name"].str().substr(0, 40) + "-more"))
      .with({"metadata", "namespace"}, workload["metadata"]["namespace"])
      .with("spec", spec);
}

Finding shortfall_finding(const ObjectOutcome& trial, const Value& hpa, const ObjectName& name,
                          const AtMaximum& reached, const Cluster& cluster) {
  auto finding =
      reached.verdict == Verdict::Pending ? pending_finding(trial, cluster) : refusal_finding(trial, cluster);
  finding.rule = "hpa-maximum-unreachable";
  finding.severity = Severity::Warning;
  finding.object = name;
  finding.message = fmt::format("{}: at the maximum of {}, only {} of {} pods would run", name.str(),
                                name_of(hpa).str(), reached.running, reached.replicas);
  finding.help = fmt::format("lower maxReplicas to {}, or make room for the rest", reached.running);
  if (const auto span = hpa["spec"]["maxReplicas"].span()) finding.labels.insert(finding.labels.begin(), {span});
  return finding;
}

}  // namespace

void report_hpa_maxima(Cluster& cluster, const SimulationSettings& settings, CheckResult& result) {
  if (cluster.nodes().size() == 0) return;
  std::map<Key, std::size_t> slots;
  std::set<std::string> namespaces;
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto name = name_of(result.outcomes[slot].applied.manifest);
    slots[{name.namespace_name, name.kind, name.name}] = slot;
    namespaces.insert(name.namespace_name);
  }
  Scheduler scheduler(cluster, settings.scheduler);
  std::optional<Simulation> start;
  for (const auto& namespace_name : namespaces) {
    for (const auto& hpa : cluster.objects().list("HorizontalPodAutoscaler", namespace_name)) {
      const auto& reference = hpa["spec"]["scaleTargetRef"];
      const auto kind = reference["kind"].str();
      const auto* target_slot = find_in(slots, {namespace_name, kind, reference["name"].str()});
      const auto* slot = target_slot != nullptr
                             ? target_slot
                             : find_in(slots, {namespace_name, "HorizontalPodAutoscaler", name_of(hpa).name});
      const auto target = cluster.objects().find(kind, namespace_name, reference["name"].text());
      if (slot == nullptr || !is_workload_kind(kind) || !target["spec"]["replicas"]) continue;
      auto* workload =
          target_slot != nullptr && result.outcomes[*slot].workload ? &*result.outcomes[*slot].workload : nullptr;
      const auto replicas = target["spec"]["replicas"].integer_or(0);
      const auto most = std::min<std::int64_t>(hpa["spec"]["maxReplicas"].integer_or(0), INT32_MAX);
      // An autoscaler leaves a workload with no replicas alone.
      if (replicas <= 0 || most <= replicas || (workload != nullptr && workload->verdict <= Verdict::Unknown)) continue;

      if (!start) start.emplace(cluster, scheduler, settings);
      const Cluster::Fork fork(cluster);
      auto simulation = *start;
      const auto& pod = workload != nullptr ? workload->pod : template_of(target);
      const auto more = more_of(target, pod["metadata"]["labels"], most - replicas);
      // It is no new object, and must not count against a quota as one.
      cluster.put_object(with_defaults(more.with({"spec", "replicas"}, Value::integer(0))));
      simulation.apply(0, more);
      simulation.scale_up();
      const auto trial = simulation.outcome(0);
      if (!trial.applied.refusals.empty()) continue;
      const AtMaximum reached{most, replicas + trial.workload->updated_pods, trial.workload->verdict};
      if (workload != nullptr) workload->at_maximum = reached;
      if (reached.verdict >= Verdict::Unknown) continue;
      auto& finding = result.findings.emplace_back(shortfall_finding(trial, hpa, name_of(target), reached, cluster));
      finding.slot = *slot;
      if (finding.labels.empty()) add_label(finding, name_label(result.outcomes[*slot].applied.manifest));
    }
  }
}

}  // namespace podfit

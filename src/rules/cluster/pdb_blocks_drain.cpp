#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/disruption_budget.hpp"
#include "model/kinds.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "workload/controller.hpp"

namespace podfit::rules {
namespace {

constexpr auto k_budget = "PodDisruptionBudget";

/// The pods that a budget selects and that a drain must evict, when they are fewest.
struct Covered {
  std::int64_t pods = 0;
  std::vector<const PodGroup*> groups;
  bool selects_any = false;
  bool is_certain = true;
  bool is_scaled = true;  ///< All belong to workloads with replicas, which `maxUnavailable` needs.
  std::string autoscaler;
};

bool is_drained(const PodGroup& group) {
  const auto& kind = group.workload.first;
  return kind != "DaemonSet" && kind != "Job" && kind != "CronJob" && kind != "Node";
}

Covered covered_by(const Value& budget, const Subject& subject, const Neighbours& neighbours) {
  Covered covered;
  covered.groups = neighbours.selected_by(selector_of(budget));
  covered.selects_any = !covered.groups.empty();
  covered.is_certain = std::erase_if(covered.groups, [](const PodGroup* group) { return !is_drained(*group); }) == 0 &&
                       !neighbours.has_refused_workload;
  bool has_own_selector = false;
  std::set<KindAndName> counted_whole;
  for (const auto* group : covered.groups) {
    const auto& workload = group->template_owner;
    if (!workload) continue;
    counted_whole.insert(group->workload);
    covered.pods += neighbours.fewest_replicas(workload);
    has_own_selector = has_own_selector || workload["spec"]["selector"] == budget["spec"]["selector"];
    const auto written = neighbours.in_change.find(group->workload);
    if (const auto autoscaler = neighbours.autoscaler_of(group->workload)) {
      covered.autoscaler = name_of(autoscaler).str();
    } else if (written != neighbours.in_change.end() && !written->second["spec"]["replicas"]) {
      // Replicas are left out where something else sets them.
      covered.is_certain =
          covered.is_certain && subject.around.has_snapshot() &&
          !subject.around.cluster.coverage().hides("HorizontalPodAutoscaler", subject.namespace_name());
    }
  }
  for (const auto* group : covered.groups) {
    if (counted_whole.contains(group->workload)) continue;
    covered.pods += group->pods;
    covered.is_scaled = covered.is_scaled && is_replicated(group->workload.first);
  }
  if (!has_own_selector && subject.around.may_have_unknown_pods(subject.namespace_name())) covered.is_certain = false;
  return covered;
}

/// Why the budget allows no eviction; empty if it allows one, or may.
std::string blockage(const Value& budget, const Covered& covered) {
  if (covered.selects_any && covered.pods == 0) return {};
  const auto& least = budget["spec"]["minAvailable"];
  const auto& most = budget["spec"]["maxUnavailable"];
  if (most) {
    return scaled_count(most, 1, true) > 0 ? "" : fmt::format("maxUnavailable: {} allows no eviction", most.text());
  }
  if (!least) return "a budget with neither minAvailable nor maxUnavailable allows no eviction";
  if (least.text() == "100%") return "minAvailable: 100% allows no eviction";
  if (covered.pods == 0 || !covered.is_certain || scaled_count(least, covered.pods, true) < covered.pods) return {};
  return fmt::format("minAvailable: {}{} allows no eviction from {}{}", least.text(),
                     least.is_string() ? ", rounded up," : "", counted(covered.pods, "pod"),
                     covered.autoscaler.empty() ? "" : ", the minimum of " + covered.autoscaler);
}

Cure allow_one(const Value& written, const Covered& covered) {
  const Path least = {"spec", "minAvailable"};
  const Path most = {"spec", "maxUnavailable"};
  Cure cure{"set maxUnavailable: 1",
            covered.pods == 1 ? "a drain takes its only pod down for a while" : "a drain may evict one pod at a time"};
  if (!covered.is_scaled && written["minAvailable"]) {
    cure.title = fmt::format("set minAvailable: {}", covered.pods - 1);
    cure.edits = {{Edit::Kind::Set, least, Value::integer(covered.pods - 1)}};
    return cure;
  }
  if (written["minAvailable"] && written["maxUnavailable"].is_missing()) {
    cure.edits.push_back({Edit::Kind::Rename, least, Value::string("maxUnavailable")});
  } else if (written["minAvailable"]) {
    cure.edits.push_back({Edit::Kind::Remove, least});
  }
  cure.edits.push_back({Edit::Kind::Set, most, Value::integer(1)});
  return cure;
}

std::vector<Advice> check_budget(const Subject& subject, const Neighbours& neighbours) {
  std::vector<Advice> found;
  const auto& written = subject.manifest()["spec"];
  const auto covered = covered_by(subject.stored(), subject, neighbours);
  if (const auto why = blockage(subject.stored(), covered); !why.empty()) {
    const auto& bound = written[written["minAvailable"] ? "minAvailable" : "maxUnavailable"];
    found.push_back({.message = why + ", so node drains hang",
                     .labels = {{(bound ? bound : written["selector"]).span()}},
                     .cure = allow_one(written, covered)});
  }
  for (const auto* group : covered.groups) {
    for (const auto& other : neighbours.budgets.selecting(group->labels)) {
      const auto name = other["metadata"]["name"].text();
      // Of two in the change, only the later name is told.
      if (name == subject.name() || (name > subject.name() && neighbours.in_change.contains(kind_and_name(other))))
        continue;
      const auto& [kind, workload] = group->workload;
      found.push_back({.message = fmt::format(
                           "{} also selects {}, and a pod with two budgets cannot be evicted", name_of(other).str(),
                           kind.empty() ? "its pods" : fmt::format("the pods of {} {}", kind, workload)),
                       .labels = {{written["selector"].span()}},
                       .key = "overlap",
                       .help = "delete one of the budgets, or narrow its selector"});
      return found;
    }
  }
  return found;
}

/// One budget may cover every workload of the change, so each is judged once.
struct Blockages {
  explicit Blockages(const Surroundings& /*around*/) {}
  std::map<std::string, std::string> by_budget;
};

/// For a workload or its autoscaler, where the budgets are only in the cluster.
std::vector<Advice> check_replicas(const Subject& subject, const Neighbours& neighbours, const Value& workload,
                                   Span count) {
  const auto budgets = neighbours.budgets.selecting(Labels(template_of(workload)["metadata"]["labels"]));
  const auto is_in_change = [&](const Value& budget) { return neighbours.in_change.contains(kind_and_name(budget)); };
  if (budgets.empty() || neighbours.fewest_replicas(workload) == 0 || std::ranges::any_of(budgets, is_in_change))
    return {};
  const auto first = name_of(budgets.front()).str();
  if (budgets.size() > 1) {
    return {{.message = fmt::format("both {} and {} select its pods, and a pod with two budgets cannot be evicted",
                                    first, name_of(budgets[1]).str()),
             .labels = {{template_of(subject.manifest())["metadata"]["labels"].span()}},
             .key = "overlap",
             .help = "delete one of the budgets, or narrow its selector"}};
  }
  const auto [entry, is_new] = subject.around.shared<Blockages>().by_budget.try_emplace(first);
  auto& why = entry->second;
  if (is_new) why = blockage(budgets.front(), covered_by(budgets.front(), subject, neighbours));
  if (why.empty()) return {};
  return {{.message = fmt::format("node drains hang on {}: {}", first, why),
           .labels = {{count}},
           .help = fmt::format("give {} maxUnavailable: 1", first)}};
}

std::vector<Advice> check_pdb_blocks_drain(const Subject& subject) {
  const auto kind = subject.kind();
  if (kind == k_budget) return check_budget(subject, neighbours_of(subject));
  if (is_replicated(kind))
    return check_replicas(subject, neighbours_of(subject), subject.stored(), replicas_span(subject.manifest()));
  if (kind != "HorizontalPodAutoscaler") return {};
  const auto& spec = subject.manifest()["spec"];
  const auto& target = spec["scaleTargetRef"];
  const auto workload =
      subject.around.cluster.objects().find(target["kind"].text() == "Rollout" ? k_rollout_kind : target["kind"].text(),
                                            subject.namespace_name(), target["name"].text());
  const auto& neighbours = neighbours_of(subject);
  if (!is_replicated(workload["kind"].text()) || neighbours.in_change.contains(kind_and_name(workload))) return {};
  return check_replicas(subject, neighbours, workload, spec["minReplicas"].span());
}

}  // namespace

const Rule k_pdb_blocks_drain{
    .id = "pdb-blocks-drain",
    .severity = Severity::Warning,
    .summary = "a PodDisruptionBudget that never allows an eviction",
    .harm =
        "A drain waits for ever on a pod that may not be evicted, so node upgrades stall and the autoscaler cannot "
        "remove the node, until someone forces it. That happens when a budget demands every replica, counted at the "
        "autoscaler's minimum if there is one, or sets no bound at all. It also happens when two budgets select one "
        "pod, since the eviction API "
        "then refuses it outright. Pods of DaemonSets and Jobs are not counted.",
    .cure = "Use `maxUnavailable: 1`, or run more replicas than the budget demands. Give each pod one budget.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1.0
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 2
  selector:
    matchLabels: {app: web}
)",
    .check = check_pdb_blocks_drain,
    .scope = Rule::Scope::Objects,
};

}  // namespace podfit::rules

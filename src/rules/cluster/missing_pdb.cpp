#include <fmt/core.h>

#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"

namespace podfit::rules {
namespace {

constexpr Threshold k_missing_pdb_thresholds[] = {{"replicas", 2, "The fewest replicas that call for a budget."}};

Value missing_budget(const Subject& subject) {
  std::string name(subject.name());
  while (subject.around.cluster.objects().find("PodDisruptionBudget", subject.namespace_name(), name)) name += "-pods";
  return budget_for(subject.stored().with("metadata", subject.manifest()["metadata"]), name);
}

std::vector<Advice> check_missing_pdb(const Subject& subject) {
  if (!is_replicated(subject.kind()) || controller_of(subject.stored())) return {};
  if (subject.around.cluster.coverage().hides("PodDisruptionBudget", subject.namespace_name())) return {};
  const auto& neighbours = neighbours_of(subject);
  const auto replicas = neighbours.fewest_replicas(subject.stored());
  if (replicas < 2 || static_cast<double>(replicas) < subject.threshold("replicas")) return {};
  const Labels labels(subject.pod()["metadata"]["labels"]);
  // A budget that is refused has a finding of its own, and needs mending rather than a twin.
  if (!neighbours.budgets.selecting(labels).empty() || !neighbours.refused_budgets.selecting(labels).empty()) return {};
  return {{.message = fmt::format("no PodDisruptionBudget covers its {} replicas, so drains may evict them all at once",
                                  replicas),
           .labels = {{replicas_span(subject.manifest())}},
           .cure = Cure{.title = "add a PodDisruptionBudget with maxUnavailable: 1",
                        .risk = "drains evict its pods one at a time, and wait while one is not ready",
                        .added = {missing_budget(subject)}}}};
}

}  // namespace

const Rule k_missing_pdb{
    .id = "missing-pdb",
    .severity = Severity::Warning,
    .summary = "several replicas, and no PodDisruptionBudget",
    .harm =
        "A node drain, a cluster upgrade or an autoscaler may evict every replica at the same time, so the replicas do "
        "not keep the service up when it matters. A budget in the change or in the snapshot counts. Under an "
        "autoscaler, its minimum is the number of replicas. Jobs and DaemonSets need no budget.",
    .cure = "Add a PodDisruptionBudget with the workload's selector and `maxUnavailable: 1`.",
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
)",
    .check = check_missing_pdb,
    .thresholds = k_missing_pdb_thresholds,
};

}  // namespace podfit::rules

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "rules/cluster/table.hpp"
#include "rules/neighbours.hpp"
#include "simulation/ignored_differences.hpp"

namespace podfit::rules {
namespace {

bool keeps_live_replicas(const Subject& subject) {
  const auto& delivery = subject.around.settings.delivery;
  if (!delivery.respects_ignored) return false;
  const IgnoredDifferences ignored(delivery.ignore_differences);
  const Path path = {"spec", "replicas"};
  // An autoscaler owns the field from the first time that it scales.
  return ignored.selects(subject.manifest(), path) ||
         ignored.names_manager(subject.manifest(), "kube-controller-manager");
}

std::vector<Advice> check_replicas_under_hpa(const Subject& subject) {
  const auto& replicas = subject.manifest()["spec"]["replicas"];
  if (replicas.integer_or(0) <= 0) return {};
  const auto autoscaler = neighbours_of(subject).autoscaler_of(kind_and_name(subject.manifest()));
  if (!autoscaler || keeps_live_replicas(subject)) return {};
  return {{.message = fmt::format("{} scales it, and every apply sets it back to {}", name_of(autoscaler).str(),
                                  counted(replicas.integer_or(0), "replica")),
           .labels = {{replicas.span()}},
           .cure = Cure{"remove replicas",
                        "the next apply may scale it to one pod until the autoscaler acts; "
                        "kubectl apply edit-last-applied avoids that",
                        {{Edit::Kind::Remove, {"spec", "replicas"}}}}}};
}

}  // namespace

const Rule k_replicas_under_hpa{
    .id = "replicas-under-hpa",
    .severity = Severity::Warning,
    .summary = "fixed replicas under an autoscaler",
    .harm =
        "Every apply sets the workload back to the written number, whatever the load, until the autoscaler corrects "
        "it. A deploy at a busy hour then removes most of the pods. A HorizontalPodAutoscaler or KEDA ScaledObject in "
        "the change or in the snapshot counts. `replicas: 0` switches the autoscaler off, and is not reported.",
    .cure =
        "Remove `replicas`. If the workload is live, first take the field out of its last applied configuration with "
        "`kubectl apply edit-last-applied`, or the next apply scales it to one pod for a moment.",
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
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
)",
    .check = check_replicas_under_hpa,
    .scope = Rule::Scope::Objects,
};

}  // namespace podfit::rules

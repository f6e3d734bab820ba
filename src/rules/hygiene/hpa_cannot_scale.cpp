#include <fmt/core.h>

#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_hpa_cannot_scale(const Subject& subject) {
  if (subject.kind() != "HorizontalPodAutoscaler") return {};
  const auto& spec = subject.stored()["spec"];
  const auto most = spec["maxReplicas"].integer_or(0);
  if (most != spec["minReplicas"].integer_or(1)) return {};
  return {{.message = fmt::format("its minimum and maximum are both {}, so it never scales", most),
           .labels = {{subject.manifest()["spec"]["maxReplicas"].span()}},
           .cure = Cure{fmt::format("raise maxReplicas to {}", 2 * most),
                        "up to twice as many pods run under load",
                        {{Edit::Kind::Set, {"spec", "maxReplicas"}, Value::integer(2 * most)}}}}};
}

}  // namespace

const Rule k_hpa_cannot_scale{
    .id = "hpa-cannot-scale",
    .severity = Severity::Note,
    .summary = "an autoscaler's minimum equals its maximum",
    .harm =
        "The autoscaler holds the count fixed whatever the load, while it looks as if the workload scaled. It also "
        "undoes `kubectl scale` during an incident.",
    .cure = "Raise `maxReplicas`, or delete the autoscaler and set `replicas`.",
    .example = R"(apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 3
)",
    .check = check_hpa_cannot_scale,
    .scope = Rule::Scope::Objects,
};

}  // namespace podfit::rules

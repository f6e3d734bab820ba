#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_pdb_keeps_unhealthy_pods(const Subject& subject) {
  constexpr auto k_field = "unhealthyPodEvictionPolicy";
  const auto& spec = subject.stored()["spec"];
  if (subject.kind() != "PodDisruptionBudget" || spec[k_field] || !spec["selector"]) return {};
  // Such a budget is always met.
  const auto least = spec["minAvailable"].text();
  if (least == "0" || least == "0%" || spec["maxUnavailable"].text() == "100%") return {};
  return {{.message = "it has no unhealthyPodEvictionPolicy, so crashing pods can block a drain",
           .labels = {{subject.manifest()["spec"].span()}},
           .cure = Cure{"set unhealthyPodEvictionPolicy to AlwaysAllow",
                        "a drain also evicts pods that are still starting or recovering",
                        {{Edit::Kind::Set, {"spec", k_field}, Value::string("AlwaysAllow")}}}}};
}

}  // namespace

const Rule k_pdb_keeps_unhealthy_pods{
    .id = "pdb-keeps-unhealthy-pods",
    .severity = Severity::Note,
    .summary = "a budget lets broken pods hold up a drain",
    .harm =
        "By default, a pod that is not ready can be evicted only while its budget is met. So an application that is "
        "crashing everywhere blocks every node upgrade, though evicting it would lose nothing. The rule is quiet once"
        " either policy is written.",
    .cure =
        "Set `unhealthyPodEvictionPolicy: AlwaysAllow`. Write `IfHealthyBudget` where a pod that is not ready may "
        "still hold data that its peers lack.",
    .example = R"(apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
)",
    .check = check_pdb_keeps_unhealthy_pods,
    .scope = Rule::Scope::Objects,
};

}  // namespace podfit::rules

#include <algorithm>

#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_default_account_token(const Subject& subject) {
  constexpr auto k_field = "automountServiceAccountToken";
  const auto& spec = subject.pod()["spec"];
  if (spec["serviceAccountName"].text() != "default" || spec[k_field]) return {};
  // KubeRay gives a head that autoscales an account of its own, whose token the autoscaler needs.
  const auto is_autoscaler = [](const Value& each) { return each["name"].text() == "autoscaler"; };
  if (subject.pod()["metadata"]["labels"]["ray.io/node-type"].text() == "head" &&
      std::ranges::any_of(spec["containers"].items(), is_autoscaler))
    return {};
  const auto account = subject.around.cluster.objects().find("ServiceAccount", subject.namespace_name(), "default");
  if (account[k_field].is_false()) return {};
  const auto& written = hygiene::written_spec(subject);
  std::vector<Label> labels = {{(written["serviceAccountName"] ? written["serviceAccountName"] : written).span()}};
  if (hygiene::default_account_has_roles(subject)) {
    return {
        {.message =
             "it carries the token of the default ServiceAccount, whose roles every such pod in the namespace shares",
         .labels = std::move(labels),
         .help = "bind those roles to a ServiceAccount of its own, and name that in serviceAccountName"}};
  }
  return {{.message = "it carries an API token for the default ServiceAccount, which it is unlikely to need",
           .labels = std::move(labels),
           .cure = Cure{"set automountServiceAccountToken to false",
                        "a program or sidecar that calls the Kubernetes API can no longer sign in",
                        {{Edit::Kind::Set, subject.pod_spec_path / Path{k_field}, Value::boolean(false)}}}}};
}

}  // namespace

const Rule k_default_account_token{
    .id = "default-account-token",
    .severity = Severity::Note,
    .summary = "a pod carries the token of the default ServiceAccount",
    .harm =
        "Every pod that names no account shares this one. Its token lets an intruder talk to the API server, with any"
        " rights that were ever given to the account for another pod's sake. The rule is quiet for a pod with an "
        "account of its own, where the pod or the account turns the token off, and where the pod asks for the token "
        "in writing.",
    .cure =
        "Set `automountServiceAccountToken: false`. If the program does use the API, give it a ServiceAccount of its "
        "own.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
)",
    .check = check_default_account_token,
};

}  // namespace podfit::rules

#include <fmt/core.h>

#include <algorithm>

#include "admission/pod_security_checks.hpp"
#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

/// The kubelet's safe list is that of the baseline Pod Security Standard, but it also takes slashes for dots.
bool is_safe(std::string name) {
  std::ranges::replace(name, '/', '.');
  const auto sysctls = Value::array({Value().with("name", Value::string(name))});
  constexpr int k_minor = 34;
  return security_violations(Value().with({"spec", "securityContext", "sysctls"}, sysctls), SecurityLevel::Baseline,
                             k_minor)
      .empty();
}

std::vector<Advice> check_unsafe_sysctl(const Subject& subject) {
  const auto sysctls = hygiene::written_spec(subject)["securityContext"]["sysctls"].items();
  const auto path = subject.pod_spec_path / Path{"securityContext", "sysctls"};
  std::vector<std::string> names;
  std::vector<Label> labels;
  std::vector<Edit> edits;
  for (std::size_t index = 0; index < sysctls.size(); ++index) {
    const auto& name = sysctls[index]["name"];
    if (is_safe(name.str())) continue;
    // Each removal moves the later items up.
    edits.push_back({Edit::Kind::Remove, path / Path{index - names.size()}});
    names.push_back(name.str());
    labels.push_back({name.span()});
  }
  if (names.empty()) return {};
  if (names.size() == sysctls.size()) edits = {{Edit::Kind::Remove, path}};
  return {{.message = fmt::format("a kubelet refuses its pods unless it is set up to allow {}", abridged(names)),
           .labels = std::move(labels),
           .cure = Cure{"do not set " + abridged(names), "the kernel's default applies instead", std::move(edits)}}};
}

}  // namespace

const Rule k_unsafe_sysctl{
    .id = "unsafe-sysctl",
    .severity = Severity::Warning,
    .summary = "a pod sets a sysctl that kubelets refuse by default",
    .harm =
        "Only a few kernel settings are known not to affect the other pods of a node. The scheduler places a pod that"
        " sets any other, and the kubelet then fails it with `SysctlForbidden`, unless its `allowedUnsafeSysctls` "
        "lists the setting. A snapshot does not show that list.",
    .cure = "Remove the setting, or keep the pod to nodes whose kubelets allow it.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  securityContext:
    sysctls:
      - {name: net.core.somaxconn, value: '4096'}
  containers:
    - name: app
      image: web:1.4
)",
    .check = check_unsafe_sysctl,
};

}  // namespace podfit::rules

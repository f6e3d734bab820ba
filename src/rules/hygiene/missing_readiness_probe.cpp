#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_missing_readiness_probe(const Subject& subject) {
  const auto& spec = subject.pod()["spec"];
  const auto holds_back = [](const WrittenContainer& each) {
    return each.admitted["readinessProbe"] || (each.admitted["startupProbe"] && !each.is_init);
  };
  if (!spec["readinessGates"].empty() || std::ranges::any_of(subject.containers, holds_back)) return {};
  for (const auto& container : subject.containers) {
    const auto port = hygiene::served_tcp_port(subject, container);
    if (!port || port->service["spec"]["publishNotReadyAddresses"].is_true()) continue;
    return {{.message =
                 fmt::format("container {} has no readiness probe, so Service {} sends it requests before it listens",
                             quote(container.name), port->service["metadata"]["name"].text()),
             .labels = {container.label()},
             .cure = Cure{fmt::format("add a readiness probe on port {}", port->target.text()),
                          "the pod gets no traffic unless that port accepts connections",
                          {{Edit::Kind::Set, container.path / Path{"readinessProbe"}, hygiene::tcp_probe(*port)}}}}};
  }
  return {};
}

}  // namespace

const Rule k_missing_readiness_probe{
    .id = "missing-readiness-probe",
    .severity = Severity::Warning,
    .summary = "a pod behind a Service has no readiness probe",
    .harm =
        "The pod counts as ready as soon as its process starts. It gets requests before it listens, and a rollout "
        "replaces working pods with ones that never will. The rule is quiet for pods that no Service leads to, for "
        "ports that only offer metrics, and where another container's probe, a startup probe or a readiness gate "
        "holds the pod back.",
    .cure = "Add a readiness probe. An HTTP check of a health endpoint tells more than an open port does.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
    - port: 8080
)",
    .check = check_missing_readiness_probe,
};

}  // namespace podfit::rules

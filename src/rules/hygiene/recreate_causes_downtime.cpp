#include <fmt/core.h>

#include <algorithm>

#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_recreate_causes_downtime(const Subject& subject) {
  const auto& type = subject.manifest()["spec"]["strategy"]["type"];
  const auto replicas = subject.workload().desired;
  if (subject.kind() != "Deployment" || type.text() != "Recreate" || replicas < 2) return {};
  const auto& spec = subject.pod()["spec"];
  if (hygiene::holds_exclusive_resource(spec) || !spec["resourceClaims"].empty()) return {};
  if (std::ranges::any_of(pod_requests(spec), [](const auto& each) { return is_extended_resource(each.first); }))
    return {};
  const auto ports = hygiene::served_ports(subject, subject.pod());
  if (ports.empty() || std::ranges::any_of(ports, &hygiene::ServedPort::is_of_data_store)) return {};
  return {{.message = fmt::format("an update stops all {} replicas at once, which leaves Service {} with no endpoints",
                                  replicas, ports.front().service["metadata"]["name"].text()),
           .labels = {{type.span()}},
           .cure = Cure{"use the RollingUpdate strategy",
                        "the old and the new version run side by side during an update",
                        {{Edit::Kind::Set, {"spec", "strategy", "type"}, Value::string("RollingUpdate")}}}}};
}

}  // namespace

const Rule k_recreate_causes_downtime{
    .id = "recreate-causes-downtime",
    .severity = Severity::Warning,
    .summary = "every update takes a Service down",
    .harm =
        "The `Recreate` strategy stops all old pods before it starts a new one, so the Service has no endpoints until"
        " the new version is ready, and none at all if it is broken. The rule is quiet where two versions may be "
        "unable to run side by side: a single replica, a database, or pods that hold a claim, a device, or something "
        "of their node.",
    .cure = "Use the `RollingUpdate` strategy.",
    .example = R"(apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  strategy:
    type: Recreate
  selector:
    matchLabels: {app: web}
  template:
    metadata:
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
    .check = check_recreate_causes_downtime,
};

}  // namespace podfit::rules

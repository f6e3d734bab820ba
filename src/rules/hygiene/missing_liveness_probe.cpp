#include <fmt/core.h>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_missing_liveness_probe(const Subject& subject) {
  std::vector<Advice> found;
  if (subject.kind() == "StatefulSet") return found;
  for (const auto& container : subject.containers) {
    if (container.admitted["livenessProbe"]) continue;
    const auto port = hygiene::served_tcp_port(subject, container);
    if (!port || port->is_of_data_store()) continue;
    const auto probe = hygiene::tcp_probe(*port).with("failureThreshold", Value::integer(12));
    found.push_back(
        {.message = fmt::format("container {} has no liveness probe, so nothing restarts it if it hangs",
                                quote(container.name)),
         .labels = {container.label()},
         .key = container.name,
         .cure = Cure{fmt::format("add a liveness probe on port {}", port->target.text()),
                      "the container is restarted when that port is closed for two minutes, even while it starts",
                      {{Edit::Kind::Set, container.path / Path{"livenessProbe"}, probe}}}});
  }
  return found;
}

}  // namespace

const Rule k_missing_liveness_probe{
    .id = "missing-liveness-probe",
    .severity = Severity::Note,
    .summary = "a server has no liveness probe",
    .harm =
        "A server that hangs without exiting stays that way until someone deletes its pod. Only containers that a "
        "Service leads to are judged. Those of a StatefulSet, or on a database's usual port, are not, since a restart"
        " in the middle of a database's recovery does more harm than good.",
    .cure = "Add a liveness probe that tests only the process itself, and that waits longer than the readiness probe.",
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
    .check = check_missing_liveness_probe,
};

}  // namespace podfit::rules

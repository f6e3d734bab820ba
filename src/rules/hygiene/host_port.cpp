#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::vector<Advice> check_host_port(const Subject& subject) {
  std::vector<Advice> found;
  if (subject.kind() == "DaemonSet" || subject.pod()["spec"]["hostNetwork"].is_true()) return found;
  for (const auto& container : subject.containers) {
    std::vector<std::string> numbers;
    std::vector<Label> labels;
    std::vector<Edit> edits;
    const auto ports = container.written["ports"].items();
    for (std::size_t index = 0; index < ports.size(); ++index) {
      const auto& port = ports[index]["hostPort"];
      if (port.integer_or(0) == 0) continue;
      if (std::ranges::find(numbers, port.text()) == numbers.end()) numbers.push_back(port.str());
      labels.push_back({port.span()});
      edits.push_back({Edit::Kind::Remove, container.path / Path{"ports", index, "hostPort"}});
    }
    if (numbers.empty()) continue;
    found.push_back(
        {.message = fmt::format("container {} takes port{} {} of its node, so no node can run two such pods",
                                quote(container.name), numbers.size() == 1 ? "" : "s", abridged(numbers)),
         .labels = std::move(labels),
         .key = container.name,
         .cure = Cure{"remove hostPort", "clients that connect to the node's address need a Service instead",
                      std::move(edits)}});
  }
  return found;
}

}  // namespace

const Rule k_host_port{
    .id = "host-port",
    .severity = Severity::Warning,
    .summary = "a pod takes a port of its node",
    .harm =
        "Only one pod on each node can have the port, so replicas and rollouts need spare nodes, and whatever reaches"
        " the node reaches the pod. The rule is quiet for a DaemonSet, which has one pod on each node anyway, and for"
        " `hostNetwork`, which `host-namespace` reports.",
    .cure = "Remove `hostPort`, and reach the pod through a Service.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
      ports:
        - containerPort: 8080
          hostPort: 8080
)",
    .check = check_host_port,
};

}  // namespace podfit::rules

#include <fmt/core.h>

#include "base/text.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

constexpr std::pair<const char*, const char*> k_fields[] = {
    {"hostNetwork", "network"}, {"hostPID", "processes"}, {"hostIPC", "shared memory"}};

bool is_host_process(const Value& holder) {
  return holder["securityContext"]["windowsOptions"]["hostProcess"].is_true();
}

std::vector<Advice> check_host_namespace(const Subject& subject) {
  const auto& spec = subject.pod()["spec"];
  const bool is_daemon = subject.kind() == "DaemonSet";
  if (is_host_process(spec) || is_host_process(spec["containers"].at(0)) ||
      (!is_daemon && spec["priorityClassName"].text() == "system-node-critical"))
    return {};
  Advice advice;
  std::vector<std::string> fields;
  std::vector<std::string> shared;
  std::vector<Edit> edits;
  for (const auto& [field, what] : k_fields) {
    const auto path = subject.pod_spec_path / Path{field};
    const auto& value = value_at(subject.manifest(), path);
    if (!value.is_true()) continue;
    fields.emplace_back(field);
    shared.emplace_back(what);
    advice.labels.push_back({value.span()});
    edits.push_back({Edit::Kind::Remove, path});
  }
  if (fields.empty()) return {};
  advice.message =
      fmt::format("{} {} it the node's {}", abridged(fields), fields.size() == 1 ? "gives" : "give", abridged(shared));
  if (is_daemon) {
    advice.severity = Severity::Note;
    advice.help = "keep only what this node agent needs";
  } else {
    advice.cure = {"remove " + abridged(fields), "it breaks if it relies on the node's " + abridged(shared),
                   std::move(edits)};
  }
  return {advice};
}

}  // namespace

const Rule k_host_namespace{
    .id = "host-namespace",
    .severity = Severity::Warning,
    .summary = "a pod shares a namespace with its node",
    .harm =
        "With `hostNetwork` a pod takes the node's ports, reaches what listens on its loopback, and escapes "
        "NetworkPolicies. With `hostPID` or `hostIPC` it sees the processes or shared memory of every other pod there. "
        "Node agents need this: a DaemonSet gets only a note, and other pods of the class `system-node-critical` and "
        "Windows host processes get nothing.",
    .cure =
        "Remove the field, and reach the pod through a Service. For shared memory between containers, mount an "
        "`emptyDir` with `medium: Memory`.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  hostNetwork: true
  containers:
    - name: app
      image: web:1.0
)",
    .check = check_host_namespace,
};

}  // namespace podfit::rules

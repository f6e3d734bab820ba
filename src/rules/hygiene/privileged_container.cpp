#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/neighbours.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

constexpr std::string_view k_dangerous[] = {"all",          "bpf",        "dac_read_search", "mac_admin",
                                            "mac_override", "net_admin",  "sys_admin",       "sys_boot",
                                            "sys_module",   "sys_ptrace", "sys_rawio",       "sys_time"};

bool is_dangerous(const Value& capability) {
  auto name = lowercase(capability.text());
  if (name.starts_with("cap_")) name.erase(0, 4);
  return std::ranges::find(k_dangerous, name) != std::end(k_dangerous);
}

std::optional<Advice> judge(const Subject& subject, const WrittenContainer& container) {
  const auto& context = container.written["securityContext"];
  const auto& own_choice = context["windowsOptions"]["hostProcess"];
  const auto& host_process =
      own_choice ? own_choice : hygiene::written_spec(subject)["securityContext"]["windowsOptions"]["hostProcess"];
  if (host_process.is_true()) {
    return Advice{
        .message = fmt::format("container {} runs as a process of the Windows node itself", quote(container.name)),
        .labels = {{host_process.span()}},
        .help = "run it as an ordinary container, unless it manages the node"};
  }

  const auto path = container.path / Path{"securityContext"};
  std::vector<std::string> names;
  std::vector<Label> labels;
  std::vector<Edit> edits;
  const auto added = context["capabilities"]["add"].items();
  for (std::size_t index = 0; index < added.size() && !subject.pod()["spec"]["hostUsers"].is_false(); ++index) {
    if (!is_dangerous(added[index])) continue;
    // Each removal moves the later items up.
    edits.push_back({Edit::Kind::Remove, path / Path{"capabilities", "add", index - names.size()}});
    names.push_back(added[index].str());
    labels.push_back({added[index].span()});
  }
  if (!added.empty() && names.size() == added.size()) {
    edits = {{Edit::Kind::Remove,
              context["capabilities"]["drop"] ? path / Path{"capabilities", "add"} : path / Path{"capabilities"}}};
  }
  constexpr auto k_risk = "the program fails if it needs those rights";
  if (!context["privileged"].is_true()) {
    if (names.empty()) return std::nullopt;
    return Advice{.message = fmt::format("container {} adds {}, which goes far beyond what an application needs",
                                         quote(container.name), abridged(names)),
                  .labels = std::move(labels),
                  .cure = Cure{"do not add " + abridged(names), k_risk, std::move(edits)}};
  }

  Advice advice{
      .message = fmt::format("container {} is privileged, which makes it root on its node", quote(container.name)),
      .labels = {{context["privileged"].span()}}};
  const auto propagates = [](const Value& mount) { return mount["mountPropagation"].text() == "Bidirectional"; };
  if (std::ranges::any_of(container.admitted["volumeMounts"].items(), propagates)) {
    advice.help = "its Bidirectional mount needs the privilege, so both would have to go";
  } else {
    edits.push_back({Edit::Kind::Set, path / Path{"privileged"}, Value::boolean(false)});
    advice.cure = Cure{names.empty() ? "run it unprivileged" : "run it unprivileged, and without " + abridged(names),
                       k_risk, std::move(edits)};
  }
  return advice;
}

std::vector<Advice> check_privileged_container(const Subject& subject) {
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    auto advice = judge(subject, container);
    if (!advice) continue;
    advice->key = container.name;
    advice->severity = hygiene::milder_for_agents(subject);
    found.push_back(std::move(*advice));
  }
  return found;
}

}  // namespace

const Rule k_privileged_container{
    .id = "privileged-container",
    .severity = Severity::Warning,
    .summary = "a container has the run of its node",
    .harm =
        "Whoever breaks into a privileged container, a Windows host process, or a container with a capability such as"
        " `SYS_ADMIN` can reach the node and the other pods on it. For a DaemonSet this is a note, since node agents "
        "often need it. Capabilities are not judged in a pod with `hostUsers: false`, where they do not apply to the "
        "node.",
    .cure = "Drop `privileged`, and add only the narrow capabilities that the program needs.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
      securityContext:
        privileged: true
)",
    .check = check_privileged_container,
};

}  // namespace podfit::rules

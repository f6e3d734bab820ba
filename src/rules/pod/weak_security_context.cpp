#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

/// The `nonroot` user of distroless images.
constexpr std::int64_t k_unprivileged_user = 65532;

/// The API refuses to turn off escalation for such a container, or it has no effect.
bool is_privileged(const Value& context) {
  const auto& added = context["capabilities"]["add"];
  return context["privileged"].is_true() || added.contains("CAP_SYS_ADMIN") || added.contains("SYS_ADMIN");
}

/// The settings that the container lacks. It adds the edits that supply them.
std::vector<std::string> gaps_of(const WrittenContainer& container, const Value& spec, std::vector<Edit>& edits) {
  const auto& own = container.admitted["securityContext"];
  const auto effective = [&](std::string_view field) -> const Value& {
    return own[field] ? own[field] : spec["securityContext"][field];
  };
  const auto set = [&](const char* field, Value value) {
    edits.push_back({Edit::Kind::Set, container.path / Path{"securityContext", field}, std::move(value)});
  };
  std::vector<std::string> gaps;
  const auto user = effective("runAsUser").integer_or(-1);
  if (!spec["hostUsers"].is_false() && (user == 0 || (user < 0 && !effective("runAsNonRoot").is_true()))) {
    gaps.emplace_back("runAsNonRoot");
    set("runAsNonRoot", Value::boolean(true));
    if (user == 0) set("runAsUser", Value::integer(k_unprivileged_user));
  }
  if (!own["allowPrivilegeEscalation"].is_false()) {
    gaps.emplace_back("allowPrivilegeEscalation: false");
    set("allowPrivilegeEscalation", Value::boolean(false));
  }
  if (!own["readOnlyRootFilesystem"].is_true()) {
    gaps.emplace_back("readOnlyRootFilesystem");
    set("readOnlyRootFilesystem", Value::boolean(true));
  }
  if (!is_listed(effective("seccompProfile")["type"].text(), "RuntimeDefault Localhost")) {
    gaps.emplace_back("a seccompProfile");
    set("seccompProfile", Value::object().with("type", Value::string("RuntimeDefault")));
  }
  // Container runtimes read the name in either case.
  if (const auto& dropped = own["capabilities"]["drop"]; !dropped.contains("ALL") && !dropped.contains("all")) {
    gaps.emplace_back("capabilities.drop: [ALL]");
    edits.push_back(
        {Edit::Kind::Append, container.path / Path{"securityContext", "capabilities", "drop"}, Value::string("ALL")});
  }
  return gaps;
}

std::vector<Advice> check_weak_security_context(const Subject& subject) {
  const auto& spec = subject.pod()["spec"];
  if (spec["os"]["name"].text() == "windows" || spec["nodeSelector"]["kubernetes.io/os"].text() == "windows") return {};
  Advice advice;
  Detail each;
  std::vector<std::string> all_gaps;
  std::vector<std::string> names;
  std::vector<Edit> edits;
  for (const auto& container : subject.containers) {
    const auto gaps = gaps_of(container, spec, edits);
    if (gaps.empty()) continue;
    for (const auto& gap : gaps) {
      if (std::ranges::count(all_gaps, gap) == 0) all_gaps.push_back(gap);
    }
    names.push_back(quote(container.name));
    each.rows.push_back({named(container), join(gaps, ", ")});
    const auto& context = container.written["securityContext"];
    advice.labels.push_back(context ? Label{context.span()} : container.label("has no securityContext"));
    if (is_privileged(container.admitted["securityContext"]))
      advice.help = named(container) + " is privileged or has SYS_ADMIN: first give it only the capabilities it needs";
  }
  if (names.empty()) return {};

  const auto listed = abridged(all_gaps, all_gaps.size());
  const bool are_alike = std::ranges::all_of(each.rows, [&](const auto& row) { return row.text == each.rows[0].text; });
  advice.message = names.size() == 1 ? fmt::format("{} lacks {}", each.rows[0].subject, listed)
                                     : fmt::format("containers {} {}lack {}", abridged(names),
                                                   are_alike ? "" : "between them ", listed);
  if (!are_alike) {
    each.text = "What each lacks:";
    advice.details.push_back(std::move(each));
  }
  if (advice.help.empty()) {
    advice.cure = {"add the missing securityContext settings",
                   "it fails if its image needs root, a capability or a writable root file system", std::move(edits)};
  }
  return {advice};
}

}  // namespace

const Rule k_weak_security_context{
    .id = "weak-security-context",
    .severity = Severity::Note,
    .summary = "a container lacks some of the usual securityContext settings",
    .harm =
        "By default a container may run as root, gain privileges, write to its own image, make any system call and use "
        "a dozen capabilities. Each makes a break-in worth more. One finding lists all that the pod lacks. Settings at "
        "the pod level count, as does a `runAsUser` other than 0 or a user namespace. Windows pods are left alone.",
    .cure =
        "Set `runAsNonRoot: true`, `allowPrivilegeEscalation: false`, `readOnlyRootFilesystem: true`, a "
        "`seccompProfile` of type `RuntimeDefault` and `capabilities.drop: [ALL]`. Mount an `emptyDir` where the "
        "program writes.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
)",
    .check = check_weak_security_context,
};

}  // namespace podfit::rules

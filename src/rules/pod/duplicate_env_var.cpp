#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

/// Values stay out of the finding, since they may be secrets.
std::optional<Advice> judge_env(const Subject& subject, const WrittenContainer& container) {
  const auto& env = container.written["env"];
  std::map<std::string_view, std::size_t> overriding;
  std::set<std::string> repeated;
  std::vector<Label> labels;
  std::vector<Edit> edits;
  // From the end, so that each removal leaves the indexes of the next ones as they are.
  for (auto index = env.items().size(); index-- > 0;) {
    const auto& name = env.at(index)["name"];
    if (const auto [winner, is_new] = overriding.emplace(name.text(), index); !is_new) {
      const auto& later = env.at(winner->second);
      if (repeated.insert(name.str()).second) labels.push_back({later["name"].span(), "this one wins"});
      labels.push_back({name.span(), later == env.at(index) ? "repeated below" : "overridden below"});
      edits.push_back({Edit::Kind::Remove, container.path / Path{"env", index}});
      continue;
    }
    for (const auto part : split(env.at(index)["value"].text(), '$')) {
      if (part.starts_with('(')) overriding.erase(part.substr(1, part.find(')') - 1));
    }
  }
  if (edits.empty()) return {};
  std::ranges::reverse(labels);
  const std::vector<std::string> names(repeated.begin(), repeated.end());
  return Advice{
      fmt::format("{} sets {} more than once, and only the last value counts", named(container), abridged(names)),
      std::move(labels), container.name,
      Cure{edits.size() == 1 ? "remove the earlier entry" : "remove the earlier entries",
           subject.outcome.applied.old
               ? "client-side apply may drop the variable from the live object until it is applied again"
               : "",
           std::move(edits)}};
}

std::vector<Advice> check_duplicate_env_var(const Subject& subject) {
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    if (auto advice = judge_env(subject, container)) found.push_back(std::move(*advice));
  }
  return found;
}

}  // namespace

const Rule k_duplicate_env_var{
    .id = "duplicate-env-var",
    .severity = Severity::Warning,
    .summary = "an environment variable is set twice",
    .harm =
        "The last entry wins, so editing an earlier one does nothing. Server-side apply refuses the object, and "
        "client-side apply can drop both entries when one is removed. An entry that a later one reads with `$(NAME)` "
        "is left alone.",
    .cure = "Keep one entry for each name.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      env:
        - {name: LOG_LEVEL, value: debug}
        - {name: LOG_LEVEL, value: info}
)",
    .check = check_duplicate_env_var,
};

}  // namespace podfit::rules

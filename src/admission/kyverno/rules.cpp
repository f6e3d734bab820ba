#include "admission/kyverno/rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/kyverno/conditions.hpp"
#include "admission/kyverno/scalars.hpp"
#include "base/text.hpp"

namespace podfit::kyverno {
namespace {

bool prevents_autogen(const Value& rule) {
  const auto has_json_patch = [](const Value& each) { return !each["patchesJson6902"].empty(); };
  const auto is_for_pods_alone = [](const Value& filter) {
    const auto& resources = filter["resources"];
    return !resources["name"].empty() || !resources["names"].empty() || resources["selector"] ||
           resources["annotations"] || (resources["kinds"].items().size() > 1 && names_pod(filter));
  };
  return rule["generate"] || has_json_patch(rule["mutate"]) ||
         std::ranges::any_of(rule["mutate"]["foreach"].items(), has_json_patch) ||
         std::ranges::any_of(filters_of(rule["match"]), is_for_pods_alone) ||
         std::ranges::any_of(filters_of(rule["exclude"]), is_for_pods_alone);
}

bool is_copied_to(std::string_view kind, const Value& policy, const Value& rule) {
  if (std::ranges::none_of(filters_of(rule["match"]), names_pod) || rule["name"].text().starts_with("autogen-"))
    return false;
  const auto excluded = filters_of(rule["exclude"]);
  const auto has_kinds = [](const Value& filter) { return !filter["resources"]["kinds"].empty(); };
  if (std::ranges::any_of(excluded, has_kinds) && std::ranges::none_of(excluded, names_pod)) return false;
  const auto& chosen = policy["metadata"]["annotations"]["pod-policies.kyverno.io/autogen-controllers"];
  if (chosen && chosen.text() != "all" && std::ranges::count(split(chosen.text(), ','), kind) == 0) return false;
  return std::ranges::none_of(policy["spec"]["rules"].items(), prevents_autogen);
}

bool excepts(const Value& exception, const Rule& rule) {
  const auto& metadata = rule.policy["metadata"];
  const auto key = rule.policy["kind"].text() == "Policy"
                       ? fmt::format("{}/{}", metadata["namespace"].text(), metadata["name"].text())
                       : metadata["name"].str();
  return std::ranges::any_of(exception["spec"]["exceptions"].items(), [&](const Value& each) {
    return each["policyName"].text() == key && fits_any_wildcard(each["ruleNames"], rule.name());
  });
}

}  // namespace

std::vector<Value> policies_for(const admission::Request& request) {
  const auto& objects = request.cluster.objects();
  auto policies = objects.list("ClusterPolicy.kyverno.io");
  std::ranges::move(objects.list("Policy.kyverno.io", request.namespace_name), std::back_inserter(policies));
  // kubectl sends nothing for an object that it would not change.
  if (policies.empty() || is_filtered(request) || request.object == request.old) return {};
  std::erase_if(policies, [](const Value& policy) { return policy["spec"]["admission"].is_false(); });
  return policies;
}

std::string actor_of(const Value& policy) {
  const auto home = policy["metadata"]["namespace"].text();
  return fmt::format("{} {}{}{}", policy["kind"].text(), home, home.empty() ? "" : "/",
                     policy["metadata"]["name"].text());
}

std::optional<Rule> Rule::select(const Value& policy, const Value& written, const Subject& subject) {
  try {
    for (const bool is_autogen : {false, true}) {
      const auto path = is_autogen ? subject.template_path : "";
      if (is_autogen && (path.empty() || !is_copied_to(subject.kind(), policy, written))) break;
      const auto matched = selects(written["match"], subject, is_autogen);
      const auto excluded = matched == Fit::No ? Fit::Yes : selects(written["exclude"], subject, is_autogen);
      if (excluded == Fit::Yes) continue;
      const bool is_certain = matched == Fit::Yes && excluded == Fit::No;
      return Rule{policy, written, path,
                  is_certain ? "" : "selects by a requester, a namespace's labels or an annotation that is not known"};
    }
  } catch (const Unmodelled& obstacle) {
    return Rule{policy, written, {}, obstacle.what()};
  }
  return std::nullopt;
}

std::string Rule::name() const {
  if (template_path.empty()) return written["name"].str();
  return ((template_path == "spec.template" ? "autogen-" : "autogen-cronjob-") + written["name"].str()).substr(0, 63);
}

Value Rule::shifted(Value tree) const {
  if (template_path.empty()) return tree;
  auto keys = split(template_path, '.');
  std::ranges::reverse(keys);
  for (const auto key : keys) tree = Value::object({{std::string(key), tree}}, tree.span());
  return tree;
}

std::optional<Scope> Rule::enter(const Subject& subject, const Value& variables, const Cluster& cluster,
                                 Budget& budget) {
  Scope scope(variables, template_path, budget);
  scope.load(written["context"]);
  if (!conditions_hold(written["preconditions"], scope)) return std::nullopt;
  if (!written["celPreconditions"].empty()) throw Unmodelled("is written in CEL");
  for (const auto& exception : cluster.objects().list_everywhere("PolicyException.kyverno.io")) {
    if (!excepts(exception, *this)) continue;
    const auto fit = selects(exception["spec"]["match"], subject);
    if (fit == Fit::No || !conditions_hold(exception["spec"]["conditions"], Scope(variables, {}, budget))) continue;
    if (fit == Fit::Yes) return std::nullopt;
    doubt = "may be lifted by the " + actor_of(exception);
  }
  return scope;
}

void Rule::note(Trail& trail, std::string_view reason, bool decides) const {
  trail.note({actor_of(policy), fmt::format("its rule {} {}", written["name"].text(), reason), written["name"].span(),
              decides});
}

Value elements_of(const Value& loop, const Scope& scope) {
  const auto list = scope.query(loop["list"].text());
  return list.is_array() || list.is_missing() ? list : Value::array({list});
}

}  // namespace podfit::kyverno

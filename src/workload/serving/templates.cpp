#include "workload/serving/templates.hpp"

#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "base/text.hpp"
#include "document/building.hpp"
#include "model/defaults.hpp"
#include "workload/kinds.hpp"

namespace podfit::serving {
namespace {

Value as_stored(const Value& pod_template) {
  return template_of(with_defaults(deployment_of("", pod_template, Value::object())));
}

bool are_alike(const Value& a, const Value& b) { return (a.empty() && b.empty()) || equivalent(a, b); }

bool is_same_image(std::string_view made, std::string_view live) {
  // Knative resolves a tag to a digest, which hides the tag.
  return made == live || (live.find('@') != k_nowhere && made.find('@') == k_nowhere);
}

bool has_container_like(const Value& live_list, const Value& made) {
  const auto& live = item_named(live_list, made["name"].text());
  return live && is_same_image(made["image"].text(), live["image"].text()) &&
         are_alike(made["resources"]["requests"], live["resources"]["requests"]) &&
         are_alike(made["resources"]["limits"], live["resources"]["limits"]);
}

}  // namespace

void Assembly::step(std::string actor, const Value& changed) {
  if (changed != pod) trail.layers.push_back({std::move(actor), pod, changed});
  pod = changed;
}

Value deployment_of(std::string_view name, const Value& pod_template, const Value& selected) {
  return literal(R"({"apiVersion":"apps/v1","kind":"Deployment"})")
      .with({"metadata", "name"}, Value::string(name))
      .with({"metadata", "labels"}, pod_template["metadata"]["labels"])
      .with({"spec", "selector", "matchLabels"}, selected)
      .with({"spec", "template"}, pod_template);
}

bool are_same_pods(const Value& a_template, const Value& b_template) {
  return equivalent(as_stored(a_template), as_stored(b_template));
}

bool differs_from_live(const Value& made, const Value& live) {
  const auto ours = as_stored(made)["spec"];
  const auto theirs = as_stored(live)["spec"];
  for (const auto* list : {"containers", "initContainers"}) {
    const auto is_there = [&](const Value& container) { return has_container_like(theirs[list], container); };
    if (!std::ranges::all_of(ours[list].items(), is_there)) return true;
  }
  for (const auto* field : {"nodeSelector", "tolerations", "schedulerName"}) {
    if (!are_alike(ours[field], theirs[field])) return true;
  }
  constexpr std::string_view k_required = "requiredDuringSchedulingIgnoredDuringExecution";
  return std::ranges::any_of(std::array{"nodeAffinity", "podAffinity", "podAntiAffinity"}, [&](const char* kind) {
    return !are_alike(ours["affinity"][kind][k_required], theirs["affinity"][kind][k_required]);
  });
}

std::string child_name(std::string_view parent, std::string_view suffix) {
  constexpr std::size_t k_longest = 63;
  if (parent.size() + suffix.size() <= k_longest) return std::string(parent) + std::string(suffix);
  const auto tail = workload::template_hash(Value::string(parent)) + std::string(suffix);
  return std::string(parent.substr(0, k_longest - tail.size())) + tail;
}

Value with_placeholders(const Value& value, const std::function<Value(std::string_view)>& lookup) {
  if (value.is_array() || value.is_object())
    return with_children(value, [&](const Value& child) { return with_placeholders(child, lookup); });
  auto rest = value.text();
  std::string text;
  for (auto start = rest.find("{{"); start != k_nowhere; start = rest.find("{{")) {
    const auto end = rest.find("}}", start);
    if (end == k_nowhere) break;
    const auto found = lookup(trim(rest.substr(start + 2, end - start - 2)));
    text += rest.substr(0, found ? start : end + 2);
    text += found.text();
    rest.remove_prefix(end + 2);
  }
  return rest.size() == value.text().size() ? value : value.with_scalar(Value::Type::String, text + std::string(rest));
}

}  // namespace podfit::serving

#include "admission/kserve/inheritance.hpp"

#include <algorithm>

#include "document/building.hpp"
#include "document/json.hpp"
#include "model/apply.hpp"
#include "model/kinds.hpp"

namespace podfit::serving {

Value given_by(const Origin& actor, const Value& value, Span span) {
  auto marked = with_children(value, [&](const Value& child) { return given_by(actor, child, span); });
  if (marked.origin() == nullptr) marked = marked.with_origin(actor);
  return marked.with_span(value.span() ? value.span() : span);
}

Value given_by(std::string actor, const Value& value, Span span) {
  return given_by(Origin{Origin::Kind::Controller, std::move(actor)}, value, span);
}

std::string actor_of(const Value& object) {
  const auto name = name_of(object);
  const bool has_namespace = !name.namespace_name.empty() && !name.kind.starts_with("Cluster");
  return name.kind + ' ' + (has_namespace ? name.namespace_name + '/' : "") + name.name;
}

Value overlaid_spec(const Value& base, const Value& patch) {
  if (!patch.is_object()) return base;
  // With nothing applied before, apply's merge is a plain strategic one.
  static const auto k_pod = literal(R"({"apiVersion":"v1","kind":"Pod"})");
  return merge_applied(k_pod.with("spec", patch), k_pod.with("spec", base))["spec"];
}

Value overlaid_container(const Value& base, const Value& patch) {
  const auto alone = [](const Value& container) { return Value::object({{"containers", Value::array({container})}}); };
  const auto named = patch["name"] == base["name"] ? patch : patch.with("name", base["name"]);
  return overlaid_spec(alone(base), alone(named))["containers"].at(0);
}

Value united(Value base, const Value& more) {
  for (const auto& [key, value] : more.members()) base = base.with(key, value);
  return base;
}

const Value& item_named(const Value& list, std::string_view name) {
  std::size_t index = 0;
  while (index < list.items().size() && list.at(index)["name"].text() != name) ++index;
  return list.at(index);
}

Value with_named_item(const Value& list, const Value& item) {
  std::vector<Value> items(list.items().begin(), list.items().end());
  const auto place = std::ranges::find_if(items, [&](const Value& each) { return each["name"] == item["name"]; });
  (place == items.end() ? items.emplace_back() : *place) = item;
  return list.is_array() ? list.with_items(std::move(items)) : Value::array(std::move(items));
}

Value operator_config(const Cluster& cluster, std::string_view name) {
  // Tekton and Knative Eventing have ConfigMaps of the same names as Knative Serving's.
  const auto is_of_another = [](const Value& config) {
    const auto& metadata = config["metadata"];
    const auto home = metadata["namespace"].text();
    const auto product = metadata["labels"]["app.kubernetes.io/name"].text();
    const bool is_serving = home.find("knative-serving") != std::string_view::npos || product == "knative-serving" ||
                            metadata["labels"]["serving.knative.dev/release"];
    return metadata["name"].text().starts_with("config-") && !is_serving;
  };
  Value found;
  for (const auto& config : cluster.objects().list_everywhere("ConfigMap")) {
    if (config["metadata"]["name"].text() != name) continue;
    if (!is_of_another(config) && (!found || is_from_change(config))) found = config;
  }
  return found;
}

Value literal(std::string_view json) { return parse_json(json).value(); }

}  // namespace podfit::serving

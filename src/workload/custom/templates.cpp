#include "workload/custom/templates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/defaults.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

Value set_holding(const Value& pod_template) {
  return Value::object({{"apiVersion", Value::string("apps/v1")}, {"kind", Value::string("ReplicaSet")}})
      .with({"spec", "template"}, pod_template);
}

/// Whether an unknown field differs from the one that its hint names in no more than two neighbouring letters.
bool is_slip_of_field(const FieldError& error) {
  const auto hint = split(error.hint, '"');
  if (!error.hint.starts_with("did you mean") || hint.size() < 2) return false;
  auto meant = hint[1];
  auto written = std::string_view(error.text).substr(error.text.rfind('.') + 1);
  if (written.ends_with('"')) written.remove_suffix(1);
  while (!meant.empty() && written.starts_with(meant.front())) {
    meant.remove_prefix(1);
    written.remove_prefix(1);
  }
  while (!meant.empty() && written.ends_with(meant.back())) {
    meant.remove_suffix(1);
    written.remove_suffix(1);
  }
  return std::max(meant.size(), written.size()) <= 2;
}

Value without_faulted(const Value& tree, const std::vector<FieldError>& errors) {
  auto kept = tree;
  for (const auto& [key, value] : tree.members()) {
    const auto is_it = [&, &held = value](const FieldError& each) { return each.at.same_node(held); };
    kept = kept.with(key, std::ranges::any_of(errors, is_it) ? Value() : without_faulted(value, errors));
  }
  std::vector<Value> items;
  for (const auto& item : tree.items()) items.push_back(without_faulted(item, errors));
  return items.empty() ? kept : tree.with_items(std::move(items));
}

}  // namespace

Value without_unknown_fields(const Value& object) {
  auto errors = check_fields(object).errors;
  std::erase_if(errors, [](const FieldError& each) { return !each.text.starts_with("unknown field"); });
  return errors.empty() ? object : without_faulted(object, errors);
}

Value stored_template(const Value& pod_template) { return template_of(with_defaults(set_holding(pod_template))); }

bool is_same_template(const Value& a, const Value& b) { return equivalent(stored_template(a), stored_template(b)); }

Value with_operator_labels(Value pod_template, std::string_view kind,
                           std::initializer_list<std::pair<std::string_view, std::string_view>> labels) {
  for (const auto& [key, text] : labels)
    pod_template = pod_template.with({"metadata", "labels", key}, label_value(kind, text));
  return pod_template;
}

Value operator_container(std::string_view kind, std::string_view name, const Value& image,
                         std::pair<std::string_view, std::string_view> requests,
                         std::pair<std::string_view, std::string_view> limits) {
  const auto amounts = [&](const auto& both) {
    return Value::object({{"cpu", label_value(kind, both.first)}, {"memory", label_value(kind, both.second)}});
  };
  const auto resources = Value::object({{"requests", amounts(requests)}, {"limits", amounts(limits)}});
  return added_by(kind, Value::object().with("name", label_value(kind, name)).with("image", image))
      .with("resources", resources);
}

Value with_appended(const Value& tree, const Path& path, Value item) {
  const Edit edit{Edit::Kind::Append, path, std::move(item)};
  return apply_edits(tree, {&edit, 1});
}

Value label_requirement(std::string_view key, std::string_view op, std::string_view value) {
  return Value::object({{"key", Value::string(key)}, {"operator", Value::string(op)}})
      .with("values", value.empty() ? Value() : Value::array({Value::string(value)}));
}

Value with_exclusive_topology(const Value& pod_template, std::string_view kind, const Value& topology,
                              std::string_view label, std::string_view group) {
  const auto with_term = [&](const Value& tree, const char* side, std::vector<Value> requirements) {
    const auto term = Value::object({{"topologyKey", topology}}, topology.span())
                          .with({"labelSelector", "matchExpressions"}, Value::array(std::move(requirements)));
    return with_appended(tree, {"spec", "affinity", side, "requiredDuringSchedulingIgnoredDuringExecution"},
                         added_by(kind, term));
  };
  return with_term(with_term(pod_template, "podAffinity", {label_requirement(label, "In", group)}), "podAntiAffinity",
                   {label_requirement(label, "Exists"), label_requirement(label, "NotIn", group)});
}

Trail operator_trail(const Value& owner, const Value& written, const Value& finished) {
  return {
      {{owner["kind"].str() + " controller", pod_from_template(owner, written), pod_from_template(owner, finished)}}};
}

Value with_volumes_for(Value pod_template, const Value& claim_templates) {
  for (const auto& claim : claim_templates.items()) {
    const auto& name = claim["metadata"]["name"];
    if (std::ranges::none_of(pod_template["spec"]["volumes"].items(),
                             [&](const Value& each) { return each["name"] == name; }))
      pod_template = with_appended(pod_template, {"spec", "volumes"},
                                   Value::object().with("name", name).with("emptyDir", Value::object()));
  }
  return pod_template;
}

void check_template_fields(const Value& resource, const Path& path, Objections& objections) {
  constexpr std::string_view k_unknown = "unknown field \"spec.template";
  const auto& written = value_at(resource, path);
  if (!written) return;
  auto invalidity = check_fields(set_holding(written));
  // Some schemas keep whatever a volume holds, and any may know fields of a later Kubernetes. Only a slip is sure.
  std::erase_if(invalidity.errors, [&](const FieldError& each) {
    return each.text.starts_with(k_unknown) && (!is_slip_of_field(each) || each.text.find(".volumes[") != k_nowhere);
  });
  if (!invalidity) return;
  std::vector<std::string> texts;
  for (auto& error : invalidity.errors) {
    if (error.text.starts_with(k_unknown))
      error.text = "unknown field \"" + to_string(path) + error.text.substr(k_unknown.size());
    texts.push_back(error.text);
  }
  const auto version = resource["apiVersion"].text();
  invalidity.message =
      fmt::format("{0} in version {1} cannot be handled as a {0}: {2}{3}", resource["kind"].text(),
                  quote(version.substr(version.find('/') + 1)),
                  texts.front().starts_with("unknown field") ? "strict decoding error: " : "", join(texts, ", "));
  objections.refusals.insert(objections.refusals.begin(), Refusal::from(invalidity));
}

Refusal denied_by(std::string_view webhook, const FieldError& error) {
  return {.plugin = "validation",
          .message = fmt::format("admission webhook {} denied the request: {}", quote(webhook), error.text),
          .malformed = true,
          .culprits = {{error.at, "its operator refuses this"}},
          .help = error.hint};
}

bool has_true_condition(const Value& resource, std::initializer_list<std::string_view> types) {
  return std::ranges::any_of(resource["status"]["conditions"].items(), [&](const Value& condition) {
    return condition["status"].text() == "True" && std::ranges::count(types, condition["type"].text()) > 0;
  });
}

std::vector<PodId> pods_labelled(const Applied& applied, std::string_view label) {
  const auto& cluster = applied.cluster;
  const Symbol key(label);
  std::vector<PodId> pods;
  for (const auto shape : cluster.shapes_in(applied.namespace_name())) {
    const auto* value = cluster.shape(shape).labels.find(key);
    if (value == nullptr || value->text() != applied.name()) continue;
    std::ranges::copy_if(cluster.pods_of(shape), std::back_inserter(pods),
                         [&](PodId id) { return cluster.pod(id).phase != Pod::Phase::Deleted; });
  }
  return pods;
}

}  // namespace podfit::workload

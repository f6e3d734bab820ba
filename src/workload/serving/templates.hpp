#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "workload/controller.hpp"

namespace podfit::serving {

/// A pod template on its way through an operator.
struct Assembly {
  Value pod = Value::object();  ///< `metadata` and `spec`.
  Trail trail = {};

  /// Takes `changed` as the work of `actor`.
  void step(std::string actor, const Value& changed);
};

/// A Deployment with no count, whose pods are those that have the `selected` labels.
Value deployment_of(std::string_view name, const Value& pod_template, const Value& selected);
bool are_same_pods(const Value& a_template, const Value& b_template);

/// Whether a live template has other images, resources or constraints than `made`. What an operator writes has more in
/// it than a model of it does, so no other field counts.
bool differs_from_live(const Value& made, const Value& live);

/// A child's name, which fits a label. One that has to be cut does not end as the operator's does.
std::string child_name(std::string_view parent, std::string_view suffix);

/// `list`, with `change` applied to each item.
template <class Change>
Value each_changed(const Value& list, const Change& change) {
  std::vector<Value> items;
  for (const auto& item : list.items()) items.push_back(change(item));
  return list.is_array() ? list.with_items(std::move(items)) : list;
}

/// `value`, with each `{{ expression }}` in its strings replaced by what `lookup` gives, unless that is missing.
Value with_placeholders(const Value& value, const std::function<Value(std::string_view)>& lookup);

}  // namespace podfit::serving

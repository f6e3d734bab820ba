#include "model/managed_fields.hpp"

#include <algorithm>

#include "document/json.hpp"

namespace podfit {
namespace {

/// What follows the `k:` or `v:` of a list's element.
Value operand(std::string_view element) { return parse_json(element.substr(2)).value_or(Value()); }

bool names_item(std::string_view element, const Value& item, std::size_t index) {
  if (element.starts_with("i:")) return element.substr(2) == std::to_string(index);
  if (element.starts_with("v:")) return operand(element) == item;
  if (!element.starts_with("k:")) return false;
  const auto keys = operand(element);
  return !keys.members().empty() &&
         std::ranges::all_of(keys.members(), [&](const Member& key) { return item[key.key] == key.value; });
}

/// How far one manager's set follows a path.
struct Reach {
  Value fields;
  std::size_t depth = 0;
};

Reach follow(const FieldManager& manager, const Value& object, const Path& path) {
  Reach reach{manager.fields};
  const auto* value = &object;
  for (const auto& step : path) {
    Value next;
    if (const auto* key = std::get_if<std::string>(&step)) {
      value = &(*value)[*key];
      next = reach.fields["f:" + *key];
    } else {
      const auto index = std::get<std::size_t>(step);
      value = &value->at(index);
      const auto elements = reach.fields.members();
      const auto found =
          std::ranges::find_if(elements, [&](const Member& each) { return names_item(each.key, *value, index); });
      if (found != elements.end()) next = found->value;
    }
    if (!next.is_object()) break;
    reach = {std::move(next), reach.depth + 1};
  }
  return reach;
}

/// A set with nothing below it stands for the whole value.
Value part_in(const Value& fields, const Value& value) {
  if (fields.empty()) return value;
  std::vector<Member> members;
  std::vector<Value> items;
  for (const auto& [key, member] : value.members()) {
    if (const auto& below = fields["f:" + key]; below.is_object()) members.push_back({key, part_in(below, member)});
  }
  for (std::size_t index = 0; index < value.items().size(); ++index) {
    const auto elements = fields.members();
    const auto found = std::ranges::find_if(
        elements, [&](const Member& each) { return names_item(each.key, value.at(index), index); });
    if (found != elements.end()) items.push_back(part_in(found->value, value.at(index)));
  }
  if (value.is_array()) return Value::array(std::move(items));
  return value.is_object() ? Value::object(std::move(members)) : value;
}

}  // namespace

Value ManagedFields::owned_by(const FieldManager& manager) const {
  return manager.fields.empty() ? Value() : part_in(manager.fields, m_object);
}

std::string FieldManager::str() const {
  auto text = name.empty() ? "an unnamed manager" : name;
  if (!subresource.empty()) text += " (" + subresource + ')';
  return time.empty() ? text : text + " at " + time;
}

bool FieldManager::is_kubernetes() const {
  constexpr std::string_view k_names[] = {"cloud-controller-manager", "clusterrole-aggregation-controller",
                                          "kube-apiserver",           "kube-controller-manager",
                                          "kube-scheduler",           "kubelet"};
  return std::ranges::count(k_names, name) > 0;
}

ManagedFields::ManagedFields(Value object) : m_object(std::move(object)) {
  for (const auto& entry : m_object["metadata"]["managedFields"].items()) {
    if (!entry["fieldsV1"].is_object()) continue;
    m_managers.push_back({entry["manager"].str(), entry["operation"].str(), entry["subresource"].str(),
                          entry["time"].str(), entry["fieldsV1"]});
  }
  std::ranges::stable_sort(m_managers, std::greater(), &FieldManager::time);
}

std::vector<FieldOwner> ManagedFields::owners(const Path& path) const {
  std::vector<Reach> reaches;
  std::size_t deepest = 1;
  for (const auto& manager : m_managers) {
    const auto& reach = reaches.emplace_back(follow(manager, m_object, path));
    // An empty struct is recorded just as an atomic one is. It is known not to be atomic if any set goes into it.
    deepest = std::max(deepest, reach.depth + (reach.fields.empty() ? 0 : 1));
  }
  std::vector<FieldOwner> found;
  for (std::size_t index = 0; index < reaches.size(); ++index) {
    const auto& [fields, depth] = reaches[index];
    const bool is_exact = depth == path.size();
    if (is_exact || (fields.empty() && depth == deepest)) found.push_back({&m_managers[index], is_exact});
  }
  return found;
}

std::vector<std::string> ManagedFields::list_keys(const Path& path) const {
  std::vector<std::string> names;
  for (const auto& manager : m_managers) {
    const auto [fields, depth] = follow(manager, m_object, path);
    if (depth != path.size()) continue;
    for (const auto& element : fields.members()) {
      if (!element.key.starts_with("k:")) continue;
      const auto keys = operand(element.key);
      for (const auto& key : keys.members()) names.push_back(key.key);
      return names;
    }
  }
  return names;
}

}  // namespace podfit

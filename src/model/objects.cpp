#include "model/objects.hpp"

#include "document/json.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"

namespace podfit {

std::string qualified_kind(std::string_view api_version, std::string_view kind) {
  const auto group = api_group(api_version);
  if (find_builtin_kind(group, kind) != nullptr) return std::string(kind);
  return std::string(kind).append(".").append(group);
}

const Value& Objects::Entry::read() const {
  if (!json.empty()) tree = with_defaults(parse_json(std::exchange(json, {})).value_or(Value()));
  return tree;
}

std::string kind_of(const Value& object) { return qualified_kind(object["apiVersion"].text(), object["kind"].text()); }

bool Objects::load(std::string kind, std::string_view namespace_name, std::string_view name, std::string json) {
  return m_entries.try_emplace(Key(std::move(kind), namespace_name, name), Entry{std::move(json), {}}).second;
}

void Objects::put(const Value& object, UndoLog& undo) {
  const auto name = name_of(object);
  undo.assign(m_entries, {qualified_kind(name.api_version, name.kind), name.namespace_name, name.name}, {{}, object});
}

void Objects::erase(const Value& object, UndoLog& undo) {
  const auto name = name_of(object);
  undo.erase(m_entries, {qualified_kind(name.api_version, name.kind), name.namespace_name, name.name});
}

Value Objects::find(std::string_view kind, std::string_view namespace_name, std::string_view name) const {
  const auto found = m_entries.find(KeyView(kind, namespace_name, name));
  return found == m_entries.end() ? Value() : found->second.read();
}

std::vector<Value> Objects::list(std::string_view kind, std::string_view namespace_name) const {
  return list(kind, namespace_name, {});
}

std::vector<Value> Objects::list(std::string_view kind, std::string_view namespace_name,
                                 std::string_view prefix) const {
  std::vector<Value> found;
  for (auto at = m_entries.lower_bound(KeyView(kind, namespace_name, prefix)); at != m_entries.end(); ++at) {
    const auto& [its_kind, its_namespace, its_name] = at->first;
    if (its_kind != kind || its_namespace != namespace_name || !its_name.starts_with(prefix)) break;
    found.push_back(at->second.read());
  }
  return found;
}

std::vector<Value> Objects::list_everywhere(std::string_view kind) const {
  std::vector<Value> found;
  for (auto at = m_entries.lower_bound(KeyView(kind, {}, {})); at != m_entries.end(); ++at) {
    if (std::get<0>(at->first) != kind) break;
    found.push_back(at->second.read());
  }
  return found;
}

}  // namespace podfit

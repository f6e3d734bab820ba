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
  return m_kinds[std::move(kind)][std::string(namespace_name)]
      .try_emplace(std::string(name), Entry{std::move(json), {}})
      .second;
}

void Objects::put(const Value& object, UndoLog& undo) {
  const auto name = name_of(object);
  undo.assign(m_kinds[qualified_kind(name.api_version, name.kind)][name.namespace_name], name.name, {{}, object});
}

void Objects::erase(const Value& object, UndoLog& undo) {
  const auto name = name_of(object);
  undo.erase(m_kinds[qualified_kind(name.api_version, name.kind)][name.namespace_name], name.name);
}

const Objects::ByName* Objects::names_in(std::string_view kind, std::string_view namespace_name) const {
  const auto namespaces = m_kinds.find(kind);
  if (namespaces == m_kinds.end()) return nullptr;
  const auto names = namespaces->second.find(namespace_name);
  return names != namespaces->second.end() ? &names->second : nullptr;
}

Value Objects::find(std::string_view kind, std::string_view namespace_name, std::string_view name) const {
  const auto* names = names_in(kind, namespace_name);
  if (names == nullptr) return {};
  const auto found = names->find(name);
  return found == names->end() ? Value() : found->second.read();
}

std::vector<Value> Objects::list(std::string_view kind, std::string_view namespace_name) const {
  return list(kind, namespace_name, {});
}

std::vector<Value> Objects::list(std::string_view kind, std::string_view namespace_name,
                                 std::string_view prefix) const {
  std::vector<Value> found;
  const auto* names = names_in(kind, namespace_name);
  if (names == nullptr) return found;
  for (auto at = names->lower_bound(prefix); at != names->end() && at->first.starts_with(prefix); ++at)
    found.push_back(at->second.read());
  return found;
}

std::vector<Value> Objects::list_everywhere(std::string_view kind) const {
  std::vector<Value> found;
  const auto namespaces = m_kinds.find(kind);
  if (namespaces == m_kinds.end()) return found;
  for (const auto& names : namespaces->second) {
    for (const auto& each : names.second) found.push_back(each.second.read());
  }
  return found;
}

}  // namespace podfit

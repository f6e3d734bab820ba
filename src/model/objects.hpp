#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/symbol.hpp"
#include "document/value.hpp"
#include "model/undo_log.hpp"

namespace podfit {

/// The plain kind of a built-in object, and `Kind.group` of a custom resource.
std::string qualified_kind(std::string_view api_version, std::string_view kind);
/// An object's qualified kind.
std::string kind_of(const Value& object);

/// API objects by qualified kind, namespace and name. A snapshot's stay JSON until they are first read.
class Objects {
 public:
  /// False, and nothing changes, if the object is there already.
  bool load(std::string kind, std::string_view namespace_name, std::string_view name, std::string json);
  /// `object` has its defaults.
  void put(const Value& object, UndoLog& undo);
  void erase(const Value& object, UndoLog& undo);

  /// With its defaults; missing if it does not exist.
  Value find(std::string_view kind, std::string_view namespace_name, std::string_view name) const;
  /// In the order of their names. Cluster-scoped objects have an empty namespace.
  std::vector<Value> list(std::string_view kind, std::string_view namespace_name = {}) const;
  /// Those whose names start with `prefix`.
  std::vector<Value> list(std::string_view kind, std::string_view namespace_name, std::string_view prefix) const;
  std::vector<Value> list_everywhere(std::string_view kind) const;

 private:
  struct Entry {
    mutable std::string json;
    mutable Value tree;
    const Value& read() const;
  };

  using ByName = std::map<std::string, Entry, std::less<>>;
  using ByNamespace = std::map<std::string, ByName, std::less<>>;

  /// Null if there has never been such an object.
  const ByName* names_in(std::string_view kind, std::string_view namespace_name) const;

  std::unordered_map<std::string, ByNamespace, TextHash, std::equal_to<>> m_kinds;
};

}  // namespace podfit

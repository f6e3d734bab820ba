#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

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
  using Key = std::tuple<std::string, std::string, std::string>;
  using KeyView = std::tuple<std::string_view, std::string_view, std::string_view>;
  struct Entry {
    mutable std::string json;
    mutable Value tree;
    const Value& read() const;
  };

  std::map<Key, Entry, std::less<>> m_entries;
};

}  // namespace podfit

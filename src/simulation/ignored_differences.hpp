#pragma once

#include <span>
#include <vector>

#include "base/finding.hpp"
#include "document/edit.hpp"
#include "model/managed_fields.hpp"

namespace podfit {

/// The `ignoreDifferences` of an Argo CD Application.
class IgnoredDifferences {
 public:
  explicit IgnoredDifferences(Value entries) : m_entries(std::move(entries)) {}

  /// Whether pointers and expressions select all that `object` has at `path`.
  bool selects(const Value& object, const Path& path) const;
  /// Whether one of the named managers owns what the live object has at `path`.
  bool is_managed(const Value& live, const ManagedFields& fields, const Path& path) const;
  bool names_manager(const Value& object, std::string_view manager) const;
  /// The manifest with the live values in the ignored places, as `RespectIgnoreDifferences=true` sends it.
  Value keep_live(const Value& manifest, const Value& live) const;
  /// A `not-evaluated` note for each pointer or expression that cannot be read, and so selects nothing.
  std::vector<Finding> unread() const;

 private:
  std::vector<Value> entries_for(const Value& object) const;
  std::vector<Path> selected(const Value& object) const;

  Value m_entries;
};

}  // namespace podfit

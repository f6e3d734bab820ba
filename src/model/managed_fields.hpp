#pragma once

#include <span>
#include <string>
#include <vector>

#include "document/edit.hpp"
#include "document/value.hpp"

namespace podfit {

/// One entry of `metadata.managedFields`.
struct FieldManager {
  std::string name;
  std::string operation;    ///< "Apply" for server-side apply, and "Update" for every other write.
  std::string subresource;  ///< "scale" or "status", say; empty for the object itself.
  std::string time;         ///< Of its last change to any of its fields. Empty if the server recorded none.
  Value fields;             ///< FieldsV1.

  /// `kubectl (scale) at 2025-03-01T10:00:00Z`.
  std::string str() const;
  /// Whether it is a part of the control plane or a kubelet.
  bool is_kubernetes() const;
};

struct FieldOwner {
  const FieldManager* manager;
  /// False if it owns a list or map above the field as a whole, and so may never have sent this field.
  bool is_exact;
};

/// Who wrote which field of a live object.
///
/// An Update also owns what API defaulting filled in. Nobody owns what admission added, the defaults of a server-side
/// apply, or a count that was scaled while it had no owner. Removals leave no record.
class ManagedFields {
 public:
  /// Safe on any tree. Entries that cannot be read are left out.
  explicit ManagedFields(Value object);

  /// kubectl leaves them out, unless it is given `--show-managed-fields`.
  bool empty() const { return m_managers.empty(); }
  /// The latest first.
  std::span<const FieldManager> managers() const { return m_managers; }

  /// Those that own the value at `path`, or anything below it, the latest first. Indexes are those of the live object.
  /// They point into this.
  std::vector<FieldOwner> owners(const Path& path) const;
  /// The fields by which the server tells the items of this list apart; none for an atomic list or a set.
  std::vector<std::string> list_keys(const Path& path) const;

  /// The object with only the fields that this manager owns.
  Value owned_by(const FieldManager& manager) const;

 private:
  Value m_object;
  std::vector<FieldManager> m_managers;
};

}  // namespace podfit

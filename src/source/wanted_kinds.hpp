#pragma once

#include <span>
#include <string_view>

#include "model/coverage.hpp"
#include "source/snapshot.hpp"

namespace podfit {

/// A kind that a snapshot holds. `deploy/rbac/read-only.yaml` allows just these.
struct SnapshotKind {
  enum class Use {
    Model,        ///< Read in any namespace.
    Nearby,       ///< Read only in the namespaces that the question is about.
    Evidence,     ///< The same, and only by `why`.
    Manifests,    ///< Read only to compare it with a manifest of the same kind.
    Measurement,  ///< Read only by `capacity`, which does without it if it cannot be had.
    Devices,      ///< The same for `gpu`.
    Alerts,       ///< The same for `guardrails`.
  };

  std::string_view api_version;
  std::string_view kind;
  Use use = Use::Model;
  bool is_namespaced = false;            ///< Of a custom resource.
  std::string_view other_versions = {};  ///< Separated by spaces. They are tried in turn if the first is not served.
};

/// In the order in which they are read and written.
std::span<const SnapshotKind> snapshot_kinds();

/// Whether it is one of a workload operator or a policy engine, which `drift` reads only by name.
bool is_extension(const SnapshotKind& kind);

/// How much of each kind a question needs.
class Needs {
 public:
  enum class Reach { Nothing, NamedObjects, Namespaces, Everywhere };

  /// Those of a snapshot: everything.
  Needs() = default;
  explicit Needs(const Wanted& wanted);

  Reach reach(const SnapshotKind& kind) const;
  /// The namespaces that the question is about.
  const Coverage::Names& namespaces() const { return m_namespaces; }
  /// The objects that are read one by one if their kind is not listed.
  std::span<const Value> named_objects() const;
  /// Takes out the gaps that do not touch the question, and that a live read would not have met.
  void narrow(Coverage& coverage) const;

 private:
  const Wanted* m_wanted = nullptr;
  Coverage::Names m_namespaces;
  Coverage::Names m_changed_kinds;
};

}  // namespace podfit

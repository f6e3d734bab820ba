#pragma once

#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "model/cluster.hpp"

namespace podfit::why {

/// What `podfit why` is asked about.
struct Scope {
  std::string namespace_name;  ///< Empty for all.
  std::string name;            ///< A pod's, or `kind/name`; empty for all that is stuck.
};

/// Live pods, under the highest of their owners that podfit models, or else under their controller.
struct LiveWorkload {
  ObjectName name;
  Value object = {};             ///< Missing if it is not modelled or not in the snapshot.
  std::vector<PodId> pods = {};  ///< Finished ones too, the newest first.
  std::string focus = {};        ///< The one pod that was asked about, if any.

  /// Whether it is a custom resource that is modelled.
  bool is_custom() const;
};

/// With a name, those that it is or owns, and an error if there is no such object. Without one, those that may be
/// stuck. They come in the order of their names.
Result<std::vector<LiveWorkload>> find_workloads(const Cluster& cluster, const Scope& scope);

/// The kinds of workload that could not be listed in the namespace, or with none, everywhere.
std::vector<std::string> hidden_owner_kinds(const Cluster& cluster, std::string_view namespace_name);

/// Missing for a healthy pod whose text the snapshot's reader did not keep.
Value text_of(const Cluster& cluster, PodId pod);

}  // namespace podfit::why

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "document/edit.hpp"

namespace podfit {

/// Where a workload's author writes one kind of its pods, which is where edits land. The paths need not exist yet.
struct PodSite {
  Path spec;           ///< The mapping that takes a pod spec's fields. Empty if the author has none.
  Path labels = {};    ///< The pods' labels.
  Path replicas = {};  ///< Empty if no one number says how many there are.
  /// Containers that are not written under `spec` by the name that they have in the pod.
  std::vector<std::pair<std::string, Path>> containers = {};
  /// The object that `spec`, `labels` and `containers` are paths in, if it is not the workload itself.
  std::optional<ObjectName> holder = {};

  /// Of the usual `{metadata, spec}` template at `path`.
  static PodSite of_template(const Path& path, Path replicas = {});
  /// To the container that has this name in the pod; empty if `manifest` does not hold it.
  Path container(const Value& manifest, std::string_view name) const;
};

}  // namespace podfit

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "document/value.hpp"

namespace podfit {

/// How a change reaches the cluster. What single objects say of themselves, such as waves and hooks, is in their
/// annotations.
struct Delivery {
  enum class Tool : std::uint8_t { Kubectl, Helm, ArgoCd, Flux };

  Tool tool = Tool::Kubectl;
  std::string created_namespace = {};  ///< Made first if it is missing, as by `CreateNamespace=true`.
  Value namespace_metadata = {};       ///< Its `labels` and `annotations`.
  bool replaces = false;               ///< `Replace=true`, for every object.
  bool forces = false;                 ///< Argo CD's `Force=true`, or Flux's `force`.
  bool prunes = true;                  ///< False where what leaves the source stays in the cluster.
  bool prunes_last = false;            ///< `PruneLast=true`, for every object.
  Value ignore_differences = {};       ///< An Application's list of that name.
  bool respects_ignored = false;       ///< `RespectIgnoreDifferences=true`.
  std::vector<Value> vanished = {};    ///< Objects of the old side that the new one lacks, with their namespaces.
};

}  // namespace podfit

#pragma once

#include <span>
#include <string>

#include "analysis/check.hpp"
#include "analysis/drift/difference.hpp"
#include "model/delivery.hpp"

namespace podfit {

struct DriftSettings {
  std::string namespace_name = {};  ///< Where to look for a custom resource that names none; empty for "default".
  bool notes_harmless = false;
  Delivery delivery = {};  ///< For its `ignore_differences`.
};

struct DriftResult {
  CheckResult report;  ///< It has one outcome for each manifest, so that ignores and baselines work on it.
  bool has_unknowns = false;
};

/// Compares each manifest with its live object.
DriftResult find_drift(std::span<const Value> manifests, const Cluster& cluster, const DriftSettings& settings);

}  // namespace podfit

#pragma once

#include <functional>
#include <span>
#include <string>

#include "analysis/check.hpp"
#include "analysis/drift_difference.hpp"

namespace podfit {

struct DriftSettings {
  std::string namespace_name = {};  ///< Where to look for a custom resource that names none; empty for "default".
  bool notes_harmless = false;
  /// Whether a difference that is not harmless is to be passed over. `manifest` is the object that it is in.
  /// `Difference::live_path` is its place, and `Compared::fields` tells who owns that.
  std::function<bool(const Value& manifest, const Compared&, const Difference&)> ignores = {};
};

struct DriftResult {
  CheckResult report;  ///< It has one outcome for each manifest, so that ignores and baselines work on it.
  bool has_unknowns = false;
};

/// Compares each manifest with its live object.
DriftResult find_drift(std::span<const Value> manifests, const Cluster& cluster, const DriftSettings& settings);

}  // namespace podfit

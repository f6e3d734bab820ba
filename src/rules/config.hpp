#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "rules/catalogue.hpp"

namespace podfit {

/// Silences the findings that match all its patterns. An empty pattern matches anything.
struct Ignore {
  std::vector<std::string> rules;  ///< With none, it covers every rule but the predicted failures.
  std::string path;
  std::string namespace_name;
  std::string kind;
  std::string name;
  Span written;
};

/// `.podfit.yaml`.
struct Config {
  struct RuleSettings {
    bool is_on = true;
    std::optional<Severity> severity;
    std::vector<Threshold> thresholds;
  };

  std::set<std::string, std::less<>> sets = {"default"};
  std::map<std::string, RuleSettings, std::less<>> rules;
  std::vector<Ignore> ignores;
  bool allows_annotations = true;
  std::string pool_label;
  Value node_groups;  ///< `clusterAutoscaler`.
  Value kinds;
  GpuSettings gpu;

  static Result<Config> decode(const Value& written);

  /// A rule that the settings name is on whatever its set, unless they turn it off.
  bool is_on(const CatalogueEntry& entry) const;
  std::span<const Threshold> thresholds_of(const Rule& rule) const;
};

}  // namespace podfit

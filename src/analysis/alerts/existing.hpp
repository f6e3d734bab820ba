#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit::alerts {

inline constexpr std::string_view k_rule_object_kind = "PrometheusRule.monitoring.coreos.com";

/// An alerting or recording rule that is there already.
struct ExistingRule {
  std::string group;
  std::string name;
  bool is_alert = true;
  std::string expression = {};
  std::string source = {};                ///< A file and line, an object's name, or `Prometheus`.
  Value written = {};                     ///< Missing if only the API shows it.
  std::optional<ObjectName> object = {};  ///< The PrometheusRule that holds it.
  std::string last_error = {};            ///< Of its last evaluation.
  bool is_loaded = false;                 ///< The API shows it.
};

/// Of a rule file, or of manifests with PrometheusRules among them. The rules point into `file`.
Result<std::vector<ExistingRule>> read_rule_file(const SourceFile& file);

Result<std::vector<ExistingRule>> read_rule_object(const Value& object);

/// Adds the rules of one more source. One that an earlier source has, by its group and name, is not added again.
void merge_rules(std::vector<ExistingRule>& rules, std::vector<ExistingRule> more);

}  // namespace podfit::alerts

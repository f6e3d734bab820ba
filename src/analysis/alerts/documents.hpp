#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/alerts/alert.hpp"
#include "analysis/alerts/existing.hpp"
#include "analysis/guardrails/guardrail.hpp"

namespace podfit::alerts {

/// A rule group to write.
struct Group {
  std::string name;
  std::vector<Alert> alerts;
  /// Those of its alerts that are there already. They keep the expression, `for` and labels that they have now.
  std::map<std::string, const ExistingRule*> earlier = {};

  std::string full_name() const { return "podfit-" + name; }
  bool has_news() const { return alerts.size() > earlier.size(); }
};

/// A PrometheusRule for each group that has news, placed and labelled like those that the cluster has.
std::vector<guardrails::Guardrail> rule_objects_of(std::span<const Group> groups, const Cluster& cluster);

/// One rule file, or none if no group has news.
std::vector<guardrails::Guardrail> rule_file_of(std::span<const Group> groups);

}  // namespace podfit::alerts

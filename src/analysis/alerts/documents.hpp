#pragma once

#include <set>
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
  std::vector<Alert> alerts;        ///< All that the cluster needs.
  std::set<std::string> news = {};  ///< The names of those that it lacks, and that can fire.
  /// The rules that the group has now. Its document replaces the one that holds them, so they are written again.
  std::vector<const ExistingRule*> earlier = {};

  std::string full_name() const { return "podfit-" + name; }
  bool has_news() const { return !news.empty(); }
};

/// A PrometheusRule for each group that has news, placed and labelled like those that the cluster has.
std::vector<guardrails::Guardrail> rule_objects_of(std::span<const Group> groups, const Cluster& cluster);

/// One rule file, or none if no group has news.
std::vector<guardrails::Guardrail> rule_file_of(std::span<const Group> groups);

}  // namespace podfit::alerts

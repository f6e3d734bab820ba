#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/alerts/inventory.hpp"
#include "analysis/alerts/traits.hpp"

namespace podfit::alerts {

/// A recording rule that an alert reads.
struct Record {
  std::string name;
  std::string expression;
};

/// One that the cluster needs.
struct Alert {
  std::string name;
  std::string why = {};
  std::string expression = {};
  std::string duration = {};  ///< Its `for`; empty if it fires at once.
  std::string severity = "warning";
  std::string summary = {};  ///< A template.
  std::string advice = {};
  std::vector<Record> records = {};  ///< Each comes after those that it reads.
  std::string caveat = {};           ///< What it needs that the exporters' defaults do not give, as a sentence.
  std::string obstacle = {};         ///< Why it could never fire, if it could not.
};

/// What alerts are fitted to, and the pieces of PromQL that they share.
struct Fitting {
  const Traits& traits;
  const Inventory& inventory;

  /// An alert's obstacle: empty if none of the metrics is known to be missing.
  std::string lacking(std::initializer_list<std::string_view> metrics) const;

  /// A vector of kube-state-metrics, with `labels` as it exports them even where the scrape renames them.
  std::string state(std::string vector, std::initializer_list<std::string_view> labels) const;
  /// The same for a server's own metric, whose `namespace` and `pod` come from the scrape.
  std::string served(std::string vector, std::string_view metric) const;

  /// By `namespace`, `pod`, `node` and `resource`: what the pods that hold a node ask for.
  std::string held_requests(std::span<const std::string> resources) const;
};

/// `vector` with the value of the label `from` in the label `to`.
std::string relabelled(std::string vector, std::string_view to, std::string_view from);
/// The name of a resource or a label as kube-state-metrics spells it: `nvidia_com_gpu`.
std::string sanitized(std::string_view name);
/// `metric{matchers}`.
std::string selecting(std::string_view metric, std::string_view matchers);
/// With two spaces before each line but the first.
std::string indented(std::string_view lines);

std::vector<Alert> gpu_alerts(const Fitting& fitting);
std::vector<Alert> serving_alerts(const Fitting& fitting);
std::vector<Alert> capacity_alerts(const Fitting& fitting);
std::vector<Alert> workload_alerts(const Fitting& fitting);

}  // namespace podfit::alerts

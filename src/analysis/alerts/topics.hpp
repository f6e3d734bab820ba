#pragma once

#include <span>
#include <string_view>

#include "analysis/alerts/expression.hpp"

namespace podfit::alerts {

/// What an alert that is there looks at.
struct Watch {
  const Expression& expression;
  std::span<const SeriesSelector* const> inputs;
};

/// One of podfit's alerts, and how to tell that another does its job.
struct Topic {
  std::string_view alert;
  std::string_view area;
  bool (*is_watched)(const Watch&);
};

/// `alert` is one of podfit's.
const Topic& topic_of(std::string_view alert);
bool is_own_alert(std::string_view name);

/// Whether it picks out some namespaces, pods or containers, so that it says nothing of the others.
bool is_for_some_workloads(const SeriesSelector& selector);

}  // namespace podfit::alerts

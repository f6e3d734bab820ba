#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/alerts/existing.hpp"
#include "analysis/alerts/expression.hpp"
#include "analysis/alerts/inventory.hpp"

namespace podfit::alerts {

/// What the rules that are there watch, and which of them cannot work. It keeps references to its arguments.
class Audit {
 public:
  Audit(std::span<const ExistingRule> rules, const Inventory& inventory);

  /// The alerts that can fire, and that do for the whole cluster what podfit's alert of this name does.
  std::vector<const ExistingRule*> doing_the_job_of(std::string_view alert) const;

  /// For the rules that name a metric that does not exist, or that cannot be read or evaluated.
  std::vector<Finding> findings() const;

 private:
  struct Entry {
    const ExistingRule* rule;
    Result<Expression> expression;
    std::vector<const SeriesSelector*> inputs = {};  ///< With those of the recording rules that it reads.
  };

  bool exists(const std::string& metric) const;
  bool gives_results(const Entry& entry) const;
  void add_inputs(Entry& entry) const;
  std::string explain_missing(const std::string& metric) const;
  std::optional<Finding> missing_metrics(const Entry& entry) const;

  const Inventory& m_inventory;
  std::vector<Entry> m_entries;
  std::multimap<std::string, std::size_t, std::less<>> m_recorded;
};

}  // namespace podfit::alerts

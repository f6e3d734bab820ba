#pragma once

#include <string>
#include <vector>

#include "rules/rule.hpp"

namespace podfit {

/// `core` is always on.
inline constexpr std::string_view k_rule_sets[] = {"core", "default", "hygiene"};

struct CatalogueEntry {
  const Rule* rule;
  std::string_view set;
};

const std::vector<CatalogueEntry>& catalogue();
/// Null if there is none.
const CatalogueEntry* find_rule(std::string_view id);
/// Names the id, and the rule that it may be a slip for.
std::string unknown_rule_message(std::string_view id);

/// Whether the rule says that something will not run.
bool is_predicted_failure(std::string_view id);

}  // namespace podfit

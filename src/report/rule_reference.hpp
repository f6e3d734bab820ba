#pragma once

#include <span>
#include <string>

#include "rules/catalogue.hpp"

namespace podfit {

/// One line for each rule.
std::string rule_list(std::span<const CatalogueEntry> entries);
std::string rule_explanation(const CatalogueEntry& entry);
std::string rules_json(std::span<const CatalogueEntry> entries);
/// The manual's page.
std::string rules_markdown(std::span<const CatalogueEntry> entries);

}  // namespace podfit

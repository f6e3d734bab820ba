#include "rules/catalogue.hpp"

#include <algorithm>

#include "base/invoked.hpp"
#include "base/text.hpp"
#include "rules/core/table.hpp"
#include "rules/gpu/measured.hpp"
#include "rules/gpu/table.hpp"

namespace podfit {

const std::vector<CatalogueEntry>& catalogue() {
  static const auto k_entries = [] {
    std::vector<CatalogueEntry> entries;
    const auto add = [&](std::span<const Rule* const> table, std::string_view set) {
      for (const auto* rule : table) entries.push_back({rule, set});
    };
    add(rules::core_rules(), "core");
    add(rules::live_rules(), "core");
    add(rules::outage_rules(), "core");
    add(rules::gpu_rules(), "core");
    add(rules::gpu_usage_rules(), "core");
    add(rules::alert_rules(), "core");
    add(rules::load_test_rules(), "core");
    add(rules::pod_rules(), "default");
    add(rules::cluster_rules(), "default");
    add(rules::gpu_advice_rules(), "default");
    add(rules::hygiene_rules(), "hygiene");
    return entries;
  }();
  return k_entries;
}

const CatalogueEntry* find_rule(std::string_view id) {
  const auto found = std::ranges::find(catalogue(), id, [](const CatalogueEntry& entry) { return entry.rule->id; });
  return found == catalogue().end() ? nullptr : &*found;
}

std::string unknown_rule_message(std::string_view id) {
  std::vector<std::string_view> ids;
  for (const auto& entry : catalogue()) ids.push_back(entry.rule->id);
  const auto meant = nearest(id, ids);
  return "unknown rule " + quote(id) +
         (meant ? "; did you mean " + quote(*meant) + '?' : "; " + own_command("rules") + " lists them");
}

bool is_predicted_failure(std::string_view id) {
  return id == "invalid-object" || id == "pod-pending" || id == "pod-rejected";
}

}  // namespace podfit

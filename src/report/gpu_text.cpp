#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/gpu/survey.hpp"
#include "analysis/gpu/wording.hpp"
#include "base/text.hpp"
#include "report/gpu.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_most_gpu_pools = 20;
constexpr std::size_t k_most_ledgers = 5;
constexpr std::size_t k_most_tenants = 6;

std::string enforcement_text(gpu::Enforcement enforcement) {
  constexpr const char* k_texts[] = {"exclusive: one pod a card", "enforced", "advisory: nothing enforces it",
                                     "not known"};
  return k_texts[static_cast<int>(enforcement)];
}

std::string gpu_pools_text(const gpu::Survey& survey, bool verbose) {
  std::vector<std::vector<std::string>> rows = {{"pool", "nodes", "cards", "pods", "product", "scheme", "memory"}};
  const auto shown = verbose ? survey.pools.size() : std::min(survey.pools.size(), k_most_gpu_pools);
  for (const auto& pool : std::span(survey.pools).first(shown)) {
    std::size_t cards = 0;
    std::size_t pods = 0;
    std::set<std::string> products;
    for (const auto place : pool.nodes) {
      const auto& node = survey.nodes[place];
      cards += node.cards.size();
      pods += node.tenants.size();
      if (!node.product.empty()) products.insert(node.product);
    }
    rows.push_back({pool.name.empty() ? "(none)" : pool.name, std::to_string(pool.nodes.size()), std::to_string(cards),
                    std::to_string(pods),
                    products.empty() ? "-" : abridged(std::vector(products.begin(), products.end()), 1),
                    std::string(to_string(pool.scheme)), enforcement_text(pool.enforcement)});
  }
  const auto hidden = survey.pools.size() - shown;
  return table(rows, 0) + (hidden > 0 ? fmt::format("and {} more; --verbose lists them\n\n", hidden) : "\n");
}

std::string assignment_text(const gpu::NodeLedger& node) {
  if (node.is_recorded) return node.cards.size() == 1 ? "its only card" : "the assignment is known";
  constexpr const char* k_fits[] = {"; none fits", "; some do not fit", "; what is declared fits in all", ""};
  const bool is_blank =
      std::ranges::none_of(node.tenants, [](const gpu::Tenant& each) { return each.declared.has_value(); });
  return fmt::format("one possible assignment, since {} recorded{}",
                     node.scheme == gpu::Scheme::Hami ? "not every pod's is" : "none is",
                     is_blank ? "" : k_fits[static_cast<int>(node.fits)]);
}

/// Empty for a card that has one tenant and takes no service down.
std::string blast_text(const gpu::Survey& survey, const gpu::NodeLedger& node, const gpu::Card& card, bool verbose) {
  std::vector<std::string> names;
  std::vector<std::string> lost;
  for (const auto& each : survey.blast_radius(node, card)) {
    names.push_back(each.workload.str());
    if (each.everywhere > 1) names.back() += fmt::format(" ({} of {} pods)", each.here, each.everywhere);
    if (each.loses_service()) lost.push_back(each.workload.str());
  }
  std::string text;
  const auto line = [&](std::string_view lead, const std::vector<std::string>& list) {
    text += fmt::format("    {}: {}\n", lead, printable(abridged(list, verbose ? list.size() : 3)));
  };
  if (card.tenants.size() > 1) {
    line(node.enforcement == gpu::Enforcement::Advisory ? "fail together if it fills or faults"
                                                        : "fail together if it faults",
         names);
  }
  if (!lost.empty()) line(node.is_recorded ? "every replica is here" : "every replica would be here", lost);
  return text;
}

std::string card_text(const gpu::Survey& survey, const gpu::NodeLedger& node, const gpu::Card& card, bool verbose) {
  std::vector<std::vector<std::string>> rows;
  std::size_t undeclared = 0;
  double vllm_share = 0;
  for (const auto place : card.tenants) {
    const auto& tenant = node.tenants[place];
    auto amount = tenant.declared ? gpu::memory_text(*tenant.declared) : "undeclared";
    if (!tenant.declared && tenant.vllm_share) amount = fmt::format("{:g} of the card (vLLM)", *tenant.vllm_share);
    undeclared += tenant.declared ? 0 : 1;
    vllm_share += tenant.is_held ? 0 : tenant.vllm_share.value_or(0);
    if (verbose || rows.size() < k_most_tenants) rows.push_back({tenant.namespace_name + '/' + tenant.name, amount});
  }
  if (rows.size() < card.tenants.size())
    rows.push_back({fmt::format("and {} more", card.tenants.size() - rows.size())});
  auto head = fmt::format("card {}{}: {}", card.id, card.is_healthy ? "" : " (unhealthy)",
                          counted(std::ssize(card.tenants), "tenant"));
  if (card.declared > 0) {
    head += fmt::format(", {} declared", gpu::memory_text(card.declared));
    if (card.memory) {
      const auto left = *card.memory - card.declared;
      head += fmt::format(" of {}, ", gpu::memory_text(*card.memory));
      head += left < 0 ? gpu::memory_text(-left) + " too much"
                       : fmt::format("headroom {}{}", undeclared > 0 ? "at most " : "", gpu::memory_text(left));
    }
  } else if (card.memory) {
    head += fmt::format(", nothing declared of {}", gpu::memory_text(*card.memory));
  }
  if (vllm_share > 0) head += fmt::format("; vLLM takes {:g}%", 100 * vllm_share);
  return "  " + printable(head) + '\n' + table(rows, 4) + blast_text(survey, node, card, verbose);
}

/// Its fullest card's share that is declared, and then its most tenants on a card.
std::pair<double, std::size_t> pressure_on(const gpu::NodeLedger* node) {
  std::pair<double, std::size_t> most;
  for (const auto& card : node->cards) {
    if (card.memory > 0)
      most.first = std::max(most.first, static_cast<double>(card.declared) / static_cast<double>(*card.memory));
    most.second = std::max(most.second, card.tenants.size());
  }
  return most;
}

}  // namespace

std::string gpu_text(const gpu::Survey& survey, const ReportOptions& options) {
  if (survey.nodes.empty()) return {};
  auto out = gpu_pools_text(survey, options.verbose);
  std::vector<const gpu::NodeLedger*> listed;
  for (const auto& node : survey.nodes) {
    if (node.unevaluated.empty() && !node.tenants.empty() && (node.is_shared() || options.verbose))
      listed.push_back(&node);
  }
  const auto hidden = options.verbose ? 0 : listed.size() - std::min(listed.size(), k_most_ledgers);
  if (hidden > 0) std::ranges::stable_sort(listed, std::greater(), pressure_on);
  for (const auto* node : std::span(listed).first(listed.size() - hidden)) {
    out += fmt::format("{} ({}): {}\n", styled(printable(node->name), Style::Bold, options.colour),
                       to_string(node->scheme), assignment_text(*node));
    for (const auto& card : node->cards) {
      if (!card.tenants.empty() || options.verbose) out += card_text(survey, *node, card, options.verbose);
    }
    out += '\n';
  }
  if (hidden > 0) {
    out += fmt::format("Those are the fullest; --verbose or --node shows the {} with shared cards.\n\n",
                       counted(static_cast<std::int64_t>(hidden), "other node"));
  }
  return out;
}

}  // namespace podfit

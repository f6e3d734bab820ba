#include "analysis/gpu/kai.hpp"

#include "analysis/gpu/slots.hpp"
#include "base/text.hpp"
#include "model/vllm.hpp"

namespace podfit::gpu {
namespace {

/// Its pods each hold a card for the pods that share it, and use none of it.
constexpr std::string_view k_kai_reservations = "kai-resource-reservation";

/// The annotation by which a pod asks for a part of a card; empty if it has none.
std::string_view kai_annotation(const Value& pod) {
  for (const auto* key : {"gpu-fraction", "gpu-memory"}) {
    if (pod["metadata"]["annotations"][key] && pod["spec"]["schedulerName"].text() == "kai-scheduler") return key;
  }
  return {};
}

std::optional<std::int64_t> kai_declaration(const Value& annotations, std::optional<std::int64_t> card_memory) {
  if (const auto size = parse_integer(annotations["gpu-memory"].text()); size > 0)
    return capped_bytes(*size, k_mebibyte);
  const auto fraction = parse_card_fraction(annotations["gpu-fraction"].text());
  if (!fraction || !card_memory) return std::nullopt;
  return static_cast<std::int64_t>(*fraction * static_cast<double>(*card_memory));
}

}  // namespace

bool enter_kai(NodeLedger& ledger, const Sharing& sharing, const Cluster& cluster, Tenants& tenants) {
  static const Symbol k_group("runai-gpu-group");
  const auto pods = tenants.candidates(ledger.node);
  const auto sign = std::ranges::find_if(pods, [&](PodId pod) {
    const auto& shape = cluster.shape_of(pod);
    return shape.namespace_name == k_kai_reservations || !kai_annotation(shape.gpu_pod).empty();
  });
  if (sign == pods.end()) return false;
  ledger.scheme = Scheme::Kai;
  ledger.enforcement = Enforcement::Advisory;
  const auto key = kai_annotation(cluster.shape_of(*sign).gpu_pod);
  ledger.evidence = (key.empty() ? "pod " : "annotation " + std::string(key) + " of pod ") + cluster.full_name(*sign);
  ledger.unevaluated = "KAI's scheduler chooses the cards of new pods";
  ledger.cards = cards_of_groups(sharing);
  for (auto& card : ledger.cards) card.slots = 0;

  const auto& group = sharing.groups.front();
  std::size_t taken = 0;
  // KAI names the pods that share a card, and not the card, so each name takes the next one.
  std::map<Symbol, std::size_t> named;
  const auto seat_last = [&](std::size_t card) {
    if (card < ledger.cards.size())
      seat(ledger.cards[card], ledger.tenants.size() - 1, ledger.tenants.back().declared.value_or(0));
  };
  for (const auto pod : pods) {
    const auto& shape = cluster.shape_of(pod);
    const auto whole = std::min(amount_of(shape.spec->amounts, Symbol(group.resource)), k_most_cards);
    if (shape.namespace_name == k_kai_reservations || (whole == 0 && kai_annotation(shape.gpu_pod).empty())) continue;
    auto& tenant = ledger.tenants.emplace_back(tenants.of(pod));
    const auto& annotations = shape.gpu_pod["metadata"]["annotations"];
    const auto parts = parse_integer(annotations["gpu-fraction-num-devices"].text()).value_or(1);
    tenant.cards = whole > 0 ? whole : std::clamp<std::int64_t>(parts, 1, k_most_cards);
    tenant.declared = whole > 0 ? group.memory : kai_declaration(annotations, group.memory);
    tenant.is_held = whole > 0;
    for (std::int64_t i = 0; i < whole; ++i) seat_last(taken++);
    if (const auto* name = shape.labels.find(k_group); name != nullptr && whole == 0) {
      if (named.try_emplace(*name, taken).second) ++taken;
      seat_last(named[*name]);
    }
  }
  return true;
}

}  // namespace podfit::gpu

#include "analysis/gpu/recorded.hpp"

#include <fmt/core.h>

#include <numeric>

#include "analysis/gpu/scheme.hpp"
#include "base/text.hpp"
#include "model/hami.hpp"
#include "model/withheld.hpp"

namespace podfit::gpu {
namespace {

struct VgpuResources {
  std::string_view cards;
  std::string_view memory;
};

constexpr VgpuResources k_hami_resources{hami::k_cards, hami::k_memory};
constexpr VgpuResources k_volcano_resources{"volcano.sh/vgpu-number", "volcano.sh/vgpu-memory"};

/// The size that a name such as `NVIDIA A100-SXM4-40GB` gives, in MiB; 0 if it gives none.
std::int64_t size_in_name(std::string_view name) {
  const auto end = name.find("GB");
  if (end == k_nowhere || end == 0) return 0;
  const auto start = name.find_last_not_of("0123456789", end - 1) + 1;
  return capped_bytes(parse_integer(name.substr(start, end - start)).value_or(0), 1024);
}

/// The registered size is multiplied by `deviceMemoryScaling`, which nothing shows but a size from elsewhere.
void enter_registered_cards(NodeLedger& ledger, const Node& node, std::span<const hami::Card> registered) {
  static const Symbol k_memory("nvidia.com/gpu.memory");
  const auto* label = node.labels.find(k_memory);
  const auto is_like_first = [&](const hami::Card& card) { return card.memory == registered.front().memory; };
  const auto labelled =
      label != nullptr && std::ranges::all_of(registered, is_like_first) ? parse_integer(label->text()).value_or(0) : 0;
  std::string scaling;
  for (const auto& card : registered) {
    auto memory = capped_bytes(card.memory, k_mebibyte);
    const auto physical = labelled > 0 ? labelled : size_in_name(card.type);
    if (physical > 0 && card.memory - physical > physical / 20) {
      memory = labelled * k_mebibyte;
      scaling = fmt::format(", with memory scaled up to {} MiB a card", card.memory);
    }
    ledger.cards.push_back({.id = card.id,
                            .memory = memory > 0 ? std::optional(memory) : std::nullopt,
                            .slots = card.slots,
                            .is_healthy = card.is_healthy});
    if (ledger.product.empty()) ledger.product = card.type.substr(card.type.starts_with("NVIDIA-") ? 7 : 0);
  }
  ledger.evidence += scaling;
}

/// A value that is withheld counts, since few set the variable to its default.
bool disables_control(const Value& container) {
  return std::ranges::any_of(container["env"].items(), [](const Value& variable) {
    const auto value = lowercase(variable["value"].text());
    return variable["name"].text() == "CUDA_DISABLE_CONTROL" &&
           (value == "true" || value == "t" || value == "1" || is_withheld(value));
  });
}

/// For a pod with no record, which a hand-written snapshot may hold: the cards with most room.
std::vector<hami::Share> supposed_shares(const Value& pod, const NodeLedger& ledger,
                                         std::span<const hami::Card> registered) {
  std::vector<std::size_t> order(registered.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::tuple(!registered[i].is_healthy, ledger.cards[i].declared - (registered[i].memory * k_mebibyte), i);
  });
  hami::Assignment assignment;
  for (const auto& request : hami::requests_of(pod)) {
    auto& shares = assignment.emplace_back();
    for (const auto i : std::span(order).first(std::min(request.cards, std::ssize(order))))
      shares.push_back({registered[i].id, request.memory_on(registered[i])});
  }
  return hami::held_by(assignment, pod);
}

/// False if the node lacks one of the cards.
bool seat_shares(NodeLedger& ledger, std::size_t place, std::span<const hami::Share> shares,
                 const VgpuResources& names) {
  auto& tenant = ledger.tenants[place];
  const auto containers = containers_asking(tenant.text, names.memory);
  const auto largest =
      std::ranges::max_element(containers, {}, [&](const Value& each) { return amount_asked(each, names.memory); });
  bool has_cards = true;
  for (const auto& share : shares) {
    const auto bytes = capped_bytes(share.memory, k_mebibyte);
    note_declaration(tenant, bytes, containers.empty() ? Value() : *largest, containers.empty() ? "" : names.memory,
                     k_mebibyte);
    const auto card = std::ranges::find(ledger.cards, share.card, &Card::id);
    if (card != ledger.cards.end()) seat(*card, place, bytes);
    has_cards = has_cards && card != ledger.cards.end();
  }
  tenant.cards = std::max<std::int64_t>(std::ssize(shares), 1);
  return has_cards;
}

}  // namespace

void enter_recorded(NodeLedger& ledger, const Cluster& cluster, Tenants& tenants) {
  const auto& node = cluster.nodes()[ledger.node];
  const bool is_hami = ledger.scheme == Scheme::Hami;
  const auto& names = is_hami ? k_hami_resources : k_volcano_resources;
  const auto read =
      is_hami ? hami::cards_of(node) : hami::decode_cards(node.gpu_annotations["volcano.sh/node-vgpu-register"].text());
  if (!read && is_hami) ledger.unevaluated = read.error().message;
  const auto registered = read.value_or(std::vector<hami::Card>());
  enter_registered_cards(ledger, node, registered);
  ledger.memory_resource = names.memory;
  ledger.memory_unit = k_mebibyte;
  ledger.is_recorded = read.has_value();

  std::vector<std::size_t> unrecorded;
  for (const auto pod : tenants.candidates(ledger.node)) {
    const auto& text = cluster.shape_of(pod).gpu_pod;
    const auto containers = containers_asking(text, names.cards, names.memory);
    const auto assignment = hami::decode_assignment(cluster.pod(pod).cards.text());
    const auto shares = assignment ? hami::held_by(*assignment, text) : std::vector<hami::Share>();
    if (containers.empty() && shares.empty()) continue;
    const auto place = ledger.tenants.size();
    ledger.tenants.push_back(tenants.of(pod));
    ledger.tenants.back().is_held = std::ranges::none_of(containers, disables_control);
    if (shares.empty()) unrecorded.push_back(place);
    if (!seat_shares(ledger, place, shares, names) && ledger.unevaluated.empty())
      ledger.unevaluated = "pod " + cluster.full_name(pod) + " is recorded on a card that the node does not register";
  }
  ledger.fits = fit_of(ledger.cards);
  for (const auto place : unrecorded) {
    if (is_hami) seat_shares(ledger, place, supposed_shares(ledger.tenants[place].text, ledger, registered), names);
    ledger.is_recorded = ledger.is_recorded && is_hami && registered.size() == 1;
  }
  if (ledger.is_recorded) ledger.fits = fit_of(ledger.cards);
  // A supposed card that is overfull proves nothing.
  if (!ledger.unevaluated.empty() || ledger.fits != fit_of(ledger.cards)) ledger.fits = Holds::Unknown;
}

}  // namespace podfit::gpu

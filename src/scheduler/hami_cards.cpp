#include "scheduler/hami_cards.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace podfit::hami {
namespace {

/// Whether a pair of annotations, each a list with commas, lets a card through.
template <class Matches>
bool lists_allow(const Value& wanted, const Value& shunned, const Matches& matches) {
  const auto names_it = [&](const Value& list) {
    return std::ranges::any_of(split(list.text(), ','),
                               [&](std::string_view each) { return !trim(each).empty() && matches(trim(each)); });
  };
  return (trim(wanted.text()).empty() || names_it(wanted)) && !names_it(shunned);
}

Misfit misfit_of(const LoadedCard& on, const Request& request, const Wishes& wishes, bool is_within_quota) {
  const auto& card = on.card;
  if (on.barred != Misfit::None) return on.barred;
  if (on.slots >= card.slots) return Misfit::Slots;
  if (wishes.wants_idle_cards && on.slots > 0) return Misfit::Exclusive;
  if (!is_within_quota) return Misfit::Quota;
  if (card.memory - on.memory < request.memory_on(card)) return Misfit::Memory;
  if (card.cores - on.cores < request.cores) return Misfit::Cores;
  if (card.cores == 100 && request.cores == 100 && on.slots > 0) return Misfit::Exclusive;
  return card.cores != 0 && on.cores == card.cores && request.cores == 0 ? Misfit::NoCoresLeft : Misfit::None;
}

/// In the order in which they are tried. Of equal cards, the last that is registered comes first.
std::vector<std::size_t> preferred_order(std::span<const LoadedCard> cards, const Wishes& wishes) {
  std::vector<std::size_t> order(cards.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t place) {
    const auto load = load_of(cards.subspan(place, 1));
    const auto numa = cards[place].card.numa;
    return std::tuple(wishes.binds_numa ? (wishes.packs_cards ? numa : ~numa) : 0, wishes.packs_cards ? -load : load,
                      ~numa);
  });
  return order;
}

/// Puts the container on its cards, and takes its shares out of `left`.
tl::expected<std::vector<Share>, Shortfall> take_cards(const Wishes& wishes, std::size_t container,
                                                       std::vector<LoadedCard>& cards, Allowance& left) {
  const auto& request = wishes.requests[container];
  if (request.cards > std::ssize(cards)) return tl::unexpected(Shortfall{container, cards});
  Shortfall shortfall{.container = container, .misfits = std::vector(cards.size(), Misfit::None)};
  std::vector<std::size_t> taken;
  auto rest = left;
  for (const auto place : preferred_order(cards, wishes)) {
    if (std::ssize(taken) == request.cards) break;
    const auto& card = cards[place].card;
    if (wishes.binds_numa && !taken.empty() && cards[taken.back()].card.numa != card.numa) {
      for (const auto dropped : std::exchange(taken, {})) shortfall.misfits[dropped] = Misfit::Numa;
      rest = left;
    }
    const auto memory = request.memory_on(card);
    shortfall.misfits[place] = misfit_of(cards[place], request, wishes, rest.covers(memory, request.cores));
    if (shortfall.misfits[place] != Misfit::None) continue;
    taken.push_back(place);
    rest.spend(memory, request.cores);
  }
  if (std::ssize(taken) < request.cards) {
    for (const auto misfit : shortfall.misfits)
      ++shortfall.counts.at(static_cast<std::size_t>(misfit == Misfit::None ? Misfit::TooFew : misfit));
    shortfall.cards = cards;
    return tl::unexpected(std::move(shortfall));
  }
  left = rest;
  std::vector<Share> shares;
  for (const auto place : taken) {
    auto& on = cards[place];
    on.add(shares.emplace_back(Share{on.card.id, request.memory_on(on.card), request.cores}), 1);
  }
  return shares;
}

}  // namespace

std::string_view to_string(Misfit misfit) {
  constexpr std::array<std::string_view, k_misfit_count> k_words = {"",
                                                                    "CardNotHealth",
                                                                    "CardCordoned",
                                                                    "CardTypeMismatch",
                                                                    "CardUuidMismatch",
                                                                    "CardTimeSlicingExhausted",
                                                                    "ResourceQuotaNotFit",
                                                                    "CardInsufficientMemory",
                                                                    "CardInsufficientCore",
                                                                    "ExclusiveDeviceAllocateConflict",
                                                                    "CardComputeUnitsExhausted",
                                                                    "NumaNotFit",
                                                                    "AllocatedCardsInsufficientRequest"};
  return k_words.at(static_cast<std::size_t>(misfit));
}

void LoadedCard::add(const Share& share, int delta) {
  slots += delta * share.slots;
  memory += delta * share.memory;
  cores += delta * share.cores;
}

Wishes::Wishes(const Value& asking) : pod(asking), requests(requests_of(asking)) {
  const auto& annotations = pod["metadata"]["annotations"];
  bool spreads = false;
  for (const auto policy : split(annotations["hami.io/gpu-scheduler-policy"].text(), ',')) {
    spreads = spreads || trim(policy) == "spread";
    packs_cards = packs_cards || (!spreads && trim(policy) == "binpack");
    wants_idle_cards = wants_idle_cards || trim(policy) == "mutex";
  }
  const auto numa = lowercase(annotations["nvidia.com/numa-bind"].text());
  binds_numa = numa == "true" || numa == "t" || numa == "1";
}

Misfit Wishes::bars(const Card& card) const {
  const auto& annotations = pod["metadata"]["annotations"];
  if (!card.is_healthy) return Misfit::Health;
  if (card.is_cordoned) return Misfit::Cordon;
  const auto is_type = [&](std::string_view part) { return lowercase(card.type).find(lowercase(part)) != k_nowhere; };
  const auto& modes = annotations["nvidia.com/vgpu-mode"];
  if (!lists_allow(annotations["nvidia.com/use-gputype"], annotations["nvidia.com/nouse-gputype"], is_type) ||
      (modes && modes.text().find(card.mode) == k_nowhere))
    return Misfit::Type;
  const auto is_it = [&](std::string_view id) { return id == card.id; };
  return lists_allow(annotations["nvidia.com/use-gpuuuid"], annotations["nvidia.com/nouse-gpuuuid"], is_it)
             ? Misfit::None
             : Misfit::Uuid;
}

tl::expected<Assignment, Shortfall> assign(const Wishes& wishes, std::vector<LoadedCard> cards, const Allowance& left) {
  Assignment assignment(wishes.requests.size());
  auto rest = left;
  for (std::size_t container = 0; container < assignment.size(); ++container) {
    const auto& request = wishes.requests[container];
    if (request.cards == 0) continue;
    // An init container gives its cards back before the next container starts.
    const auto before = request.is_init ? std::optional(cards) : std::nullopt;
    auto shares = take_cards(wishes, container, cards, rest);
    if (!shares) return tl::unexpected(std::move(shares.error()));
    assignment[container] = std::move(*shares);
    if (!before) continue;
    cards = *before;
    rest = left;
  }
  return assignment;
}

float load_of(std::span<const LoadedCard> cards) {
  float load = 0;
  for (const auto& [used, size] :
       {std::pair(&LoadedCard::slots, &Card::slots), std::pair(&LoadedCard::cores, &Card::cores),
        std::pair(&LoadedCard::memory, &Card::memory)}) {
    std::int64_t part = 0;
    std::int64_t whole = 0;
    for (const auto& each : cards) {
      part += each.*used;
      whole += each.card.*size;
    }
    if (whole == 0) return 0;
    load += static_cast<float>(part) / static_cast<float>(whole);
  }
  return load;
}

}  // namespace podfit::hami

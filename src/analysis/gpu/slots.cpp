#include "analysis/gpu/slots.hpp"

#include <numeric>

#include "analysis/gpu/packing.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

/// What the tenants of a node ask of one group of its cards.
struct GroupDemand {
  std::vector<Piece> pieces;
  std::vector<std::size_t> tenants;  ///< Of each piece.
};

/// Each container gets its own slots, on any cards, and its declaration is spread evenly over them.
void add_demand(GroupDemand& demand, Tenant& tenant, std::size_t place, const CardGroup& group,
                const Sharing& sharing) {
  for (const auto& container : containers_asking(tenant.text, group.resource, sharing.memory_resource)) {
    const auto slots = std::min(amount_asked(container, group.resource), k_most_cards);
    const auto parts = std::max<std::int64_t>(slots, 1);
    const auto asked = amount_asked(container, sharing.memory_resource);
    std::int64_t size = 0;
    if (asked > 0 && sharing.unit > 0) {
      size = capped_bytes(asked, sharing.unit) / parts;
      note_declaration(tenant, size, container, sharing.memory_resource, sharing.unit);
    } else if (group.is_divided && group.memory) {
      size = *group.memory / group.slots;
      // GKE gives several slots only on a node with one card, and adds up their memory.
      note_declaration(tenant, sharing.scheme == Scheme::GkeMps ? size * parts : size, container, {}, 0);
    }
    tenant.is_held = group.is_divided;
    tenant.cards += parts;
    demand.pieces.insert(demand.pieces.end(), parts, {size, slots > 0});
    demand.tenants.insert(demand.tenants.end(), parts, place);
  }
}

void seat_all(std::span<Card> cards, const GroupDemand& demand, const Assignment& assignment) {
  for (std::size_t i = 0; i < assignment.size(); ++i)
    seat(cards[assignment[i]], demand.tenants[i], demand.pieces[i].size);
}

/// Seats the pods whose card gpushare has recorded, and returns the demand of the others.
GroupDemand without_recorded(NodeLedger& ledger, const GroupDemand& demand, const Cluster& cluster) {
  GroupDemand rest;
  for (std::size_t i = 0; i < demand.pieces.size(); ++i) {
    const auto place = demand.tenants[i];
    const auto index = parse_integer(cluster.pod(ledger.tenants[place].pod).cards.text()).value_or(-1);
    if (index >= 0 && index < std::ssize(ledger.cards)) {
      seat(ledger.cards[index], place, demand.pieces[i].size);
    } else if (!rest.tenants.empty() && rest.tenants.back() == place) {
      // All the containers of a pod get one card.
      rest.pieces.back().size += demand.pieces[i].size;
    } else {
      rest.pieces.push_back(demand.pieces[i]);
      rest.tenants.push_back(place);
    }
  }
  return rest;
}

/// gpushare's extender gives each pod in its turn the fullest card that has room. Nothing if a pod finds none.
std::optional<Assignment> as_gpushare_assigns(PackingProblem problem, const GroupDemand& demand,
                                              const NodeLedger& ledger) {
  std::vector<std::size_t> order(demand.pieces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return ledger.tenants[demand.tenants[i]].pod; });
  Assignment assignment(order.size());
  for (const auto i : order) {
    const auto size = demand.pieces[i].size;
    const auto rank = [&](std::int64_t load) { return load + size <= problem.memory ? load : -1; };
    const auto chosen = std::ranges::max_element(problem.loads, {}, rank);
    if (rank(*chosen) < 0) return std::nullopt;
    *chosen += size;
    assignment[i] = chosen - problem.loads.begin();
  }
  return assignment;
}

PackingProblem problem_of(const CardGroup& group, std::span<const Card> cards, const GroupDemand& demand) {
  PackingProblem problem{group.memory.value_or(INT64_MAX), group.slots, {}, demand.pieces};
  for (const auto& card : cards) problem.loads.push_back(card.declared);
  // Pods keep their slots when the plugin is set to offer fewer.
  const auto taken = std::ranges::count_if(demand.pieces, &Piece::takes_slot);
  if (problem.slots > 0) problem.slots = std::max(problem.slots, (taken + group.count - 1) / group.count);
  return problem;
}

/// For two groups of cards together.
Holds both_hold(Holds a, Holds b) {
  for (const auto weakest : {Holds::Never, Holds::Unknown, Holds::Sometimes}) {
    if (a == weakest || b == weakest) return weakest;
  }
  return Holds::Always;
}

void assign_cards(NodeLedger& ledger, const Sharing& sharing, std::span<const GroupDemand> demands) {
  ledger.worst = ledger.cards;
  ledger.fits = Holds::Always;
  ledger.is_recorded = true;
  std::size_t first = 0;
  for (std::size_t i = 0; i < demands.size(); ++i) {
    const auto& group = sharing.groups[i];
    if (group.count == 0) continue;
    const auto cards = std::span(ledger.cards).subspan(first, group.count);
    const auto problem = problem_of(group, cards, demands[i]);
    auto packing = pack(problem);
    if (sharing.scheme == Scheme::Gpushare && fit_of(cards) == Holds::Always) {
      if (auto chosen = as_gpushare_assigns(problem, demands[i], ledger)) packing = {Holds::Always, std::move(*chosen)};
    }
    seat_all(cards, demands[i], packing.best);
    seat_all(std::span(ledger.worst).subspan(first, group.count), demands[i], packing.worst);
    ledger.fits = both_hold(ledger.fits, packing.fits);
    ledger.is_recorded = ledger.is_recorded && (group.count == 1 || demands[i].pieces.empty());
    first += group.count;
  }
  if (!ledger.unevaluated.empty()) ledger.fits = Holds::Unknown;
  if (ledger.fits != Holds::Sometimes) ledger.worst.clear();
}

}  // namespace

std::vector<Card> cards_of_groups(const Sharing& sharing) {
  std::vector<Card> cards;
  for (const auto& group : sharing.groups) {
    // A pod that asks only for a hand-made resource takes no slot.
    const auto slots = sharing.scheme == Scheme::HandMade ? 0 : group.slots;
    for (std::int64_t i = 0; i < group.count; ++i)
      cards.push_back({group.id_prefix + std::to_string(i), group.memory, slots});
  }
  return cards;
}

void enter_slots(NodeLedger& ledger, const Sharing& sharing, const Cluster& cluster, Tenants& tenants) {
  std::vector<GroupDemand> demands(sharing.groups.size());
  for (const auto pod : tenants.candidates(ledger.node)) {
    const auto asks = [&](const CardGroup& group) {
      return !containers_asking(cluster.shape_of(pod).gpu_pod, group.resource, sharing.memory_resource).empty();
    };
    if (std::ranges::none_of(sharing.groups, asks)) continue;
    auto tenant = tenants.of(pod);
    tenant.cards = 0;
    for (std::size_t i = 0; i < demands.size(); ++i)
      add_demand(demands[i], tenant, ledger.tenants.size(), sharing.groups[i], sharing);
    if (sharing.scheme == Scheme::Gpushare || sharing.scheme == Scheme::GkeMps) tenant.cards = 1;
    ledger.tenants.push_back(std::move(tenant));
  }
  ledger.cards = cards_of_groups(sharing);
  if (sharing.scheme == Scheme::Gpushare) demands.front() = without_recorded(ledger, demands.front(), cluster);
  assign_cards(ledger, sharing, demands);
}

}  // namespace podfit::gpu

// Who was on which card and when, and what that did to the card and to them.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "analysis/gpu/measurements.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

constexpr double k_busy = 0.9;
constexpr double k_ever = std::numeric_limits<double>::infinity();

/// A pod's time on a card.
struct Stay {
  MeasuredCard::Neighbour who;
  const usage::PodUse* use = nullptr;
  const Tenant* tenant = nullptr;  ///< If it is there now.
  double first = -k_ever;
  double last = k_ever;

  bool covers(double time) const { return first <= time && time <= last; }
};

struct Place {
  MeasuredCard card;
  const usage::CardUse* use = nullptr;
  std::vector<Stay> stays = {};

  /// For several cards, as if the tenants were spread evenly.
  std::int64_t tenants_at(double time) const {
    const auto there = std::ranges::count_if(stays, [&](const Stay& each) { return each.covers(time); });
    return (there + card.cards - 1) / card.cards;
  }
};

class Places {
 public:
  Places(const Cluster& cluster, std::span<const NodeLedger> ledgers, const usage::Observations& observations,
         const Measurements& measurements)
      : m_cluster(cluster), m_observations(observations) {
    for (const auto& workload : measurements.workloads) {
      if (const auto peak = workload.peak()) m_workload_peaks[workload.family] = *peak;
    }
    for (const auto& ledger : ledgers) {
      m_ledgers[ledger.name] = &ledger;
      for (const auto& tenant : ledger.tenants) m_tenants[{tenant.namespace_name, tenant.name}] = &tenant;
    }
    add_observed();
    for (const auto& ledger : ledgers) add_unobserved(ledger);
  }

  std::vector<Place> all;

 private:
  Stay stay_of(const usage::PodName& name) const {
    const auto* tenant = find_in(m_tenants, name);
    Stay stay{{name, {}}, find_in(m_observations.pods, name), tenant != nullptr ? *tenant : nullptr};
    if (stay.use != nullptr) {
      const auto& dated = stay.use->gpu_memory.empty() ? stay.use->restarts : stay.use->gpu_memory;
      if (!dated.empty()) stay.first = dated.front().time;
      if (!dated.empty() && stay.tenant == nullptr) stay.last = dated.back().time;
      if (!stay.use->gpu_memory.empty())
        stay.who.peak = std::ranges::max(stay.use->gpu_memory, {}, &usage::Sample::value).value;
    }
    if (stay.tenant == nullptr) return stay;
    stay.who.workload = stay.tenant->workload;
    stay.who.is_new = m_cluster.pod(stay.tenant->pod).created >= k_simulated_epoch;
    if (stay.who.is_new) {
      // It comes after all that was measured.
      stay.first = std::numeric_limits<double>::max();
      if (const auto* peak =
              find_in(m_workload_peaks, usage::family_of(m_cluster.shape_of(stay.tenant->pod), name.name)))
        stay.who.peak = *peak;
    }
    if (stay.who.peak && stay.tenant->is_held && stay.tenant->declared)
      stay.who.peak = std::min(*stay.who.peak, static_cast<double>(*stay.tenant->declared));
    return stay;
  }

  void add_observed() {
    for (const auto& use : m_observations.cards) {
      MeasuredCard card{use.node, use.index ? std::to_string(*use.index) : use.id, 1, use.total};
      // MIG instances share their card's index.
      if (m_by_id.contains(use.node + '/' + card.id)) card.id = use.id;
      if (const auto* ledger = find_in(m_ledgers, use.node);
          !card.total && ledger != nullptr && !(*ledger)->cards.empty())
        card.total = (*ledger)->cards.front().memory;
      m_by_id[use.id] = m_by_id[use.node + '/' + card.id] = all.size();
      all.push_back({std::move(card), &use});
    }
    for (const auto& [name, use] : m_observations.pods) {
      for (const auto& id : use.cards) {
        const auto [entry, is_new] = m_by_id.try_emplace(id, all.size());
        if (is_new) all.push_back({{use.node, id}});
        all[entry->second].stays.push_back(stay_of(name));
      }
    }
  }

  bool is_observed(const Tenant& tenant) const {
    const auto* use = find_in(m_observations.pods, {tenant.namespace_name, tenant.name});
    return use != nullptr && !use->cards.empty();
  }

  /// Tenants that no series puts on a card go where the ledger has them.
  void add_unobserved(const NodeLedger& ledger) {
    const auto unseen = [&](const Tenant& tenant) { return !is_observed(tenant); };
    if (!ledger.is_shared() || ledger.cards.empty() || std::ranges::none_of(ledger.tenants, unseen)) return;
    if (!ledger.is_recorded) return add_whole_node(ledger);
    for (const auto& card : ledger.cards) {
      const auto* known = find_in(m_by_id, ledger.name + '/' + card.id);
      if (known == nullptr && card.id.starts_with("GPU-")) known = find_in(m_by_id, card.id);
      auto& place = known != nullptr ? all[*known] : all.emplace_back(Place{{ledger.name, card.id}});
      if (!place.card.total) place.card.total = card.memory;
      for (const auto index : card.tenants) {
        const auto& tenant = ledger.tenants[index];
        if (unseen(tenant)) place.stays.push_back(stay_of({tenant.namespace_name, tenant.name}));
      }
    }
  }

  void add_whole_node(const NodeLedger& ledger) {
    auto& place = all.emplace_back(Place{{ledger.name, {}, std::ssize(ledger.cards)}});
    if (const auto each = ledger.cards.front().memory) place.card.total = *each * place.card.cards;
    for (const auto& tenant : ledger.tenants) place.stays.push_back(stay_of({tenant.namespace_name, tenant.name}));
  }

  const Cluster& m_cluster;
  const usage::Observations& m_observations;
  std::map<std::string, const NodeLedger*> m_ledgers;
  std::map<usage::PodName, const Tenant*> m_tenants;
  std::map<usage::Family, double> m_workload_peaks;
  std::map<std::string, std::size_t> m_by_id;  ///< Places, by a card's own id and by `node/index`.
};

void find_company(Place& place) {
  double most = -1;
  for (const auto& arrival : place.stays) {
    MeasuredCard then;
    for (const auto& stay : place.stays) {
      if (stay.covers(arrival.first)) then.company.push_back(stay.who);
    }
    place.card.most_tenants = std::max(place.card.most_tenants, std::ssize(then.company));
    if (then.peaks_together() <= most) continue;
    most = then.peaks_together();
    place.card.company = std::move(then.company);
  }
}

void weigh_card(Place& place, double headroom_percent) {
  auto& card = place.card;
  usage::Series added;
  if (place.use != nullptr) {
    card.share_compute_saturated = usage::share_above(place.use->compute, k_busy);
    card.share_bandwidth_saturated = usage::share_above(place.use->bandwidth, k_busy);
  }
  const bool has_own_series = place.use != nullptr && !place.use->memory.empty();
  // A sum that lacks a tenant would read as room.
  const auto is_measured = [](const Stay& stay) { return stay.use != nullptr && !stay.use->gpu_memory.empty(); };
  if (!has_own_series && std::ranges::all_of(place.stays, is_measured)) {
    std::vector<const usage::Series*> parts;
    parts.reserve(place.stays.size());
    for (const auto& stay : place.stays) parts.push_back(&stay.use->gpu_memory);
    added = usage::sum_of(parts);
  }
  const auto& memory = has_own_series ? place.use->memory : added;
  card.memory = usage::summarize(memory);
  if (card.total) card.share_over_headroom = usage::share_above(memory, *card.total * headroom_percent / 100);
}

std::vector<Density> densities_of(const Cluster& cluster, std::span<const Place> places, bool has_counters) {
  constexpr double k_day = 86400;
  std::map<std::int64_t, Density> by_tenants;
  std::set<usage::PodName> counted;
  for (const auto& place : places) {
    for (const auto& stay : place.stays) {
      const bool has_own = has_counters ? stay.use != nullptr : stay.tenant != nullptr;
      if (!has_own || stay.who.is_new || !counted.insert(stay.who.name).second) continue;
      std::set<std::int64_t> seen;
      const auto row_at = [&](double time) -> Density& {
        const auto tenants = std::max<std::int64_t>(place.tenants_at(std::clamp(time, stay.first, stay.last)), 1);
        auto& row = by_tenants.try_emplace(tenants, Density{tenants}).first->second;
        if (seen.insert(tenants).second) ++row.pods;
        return row;
      };
      if (!has_counters) {
        row_at(k_ever).restarts += cluster.pod(stay.tenant->pod).restarts;
        continue;
      }
      const auto& counter = stay.use->restarts;
      for (std::size_t index = 1; index < counter.size(); ++index) {
        auto& row = row_at(counter[index].time);
        row.pod_days += (counter[index].time - counter[index - 1].time) / k_day;
        row.restarts +=
            static_cast<std::int64_t>(std::clamp(counter[index].value - counter[index - 1].value, 0.0, 1e9));
      }
    }
  }
  std::vector<Density> rows;
  rows.reserve(by_tenants.size());
  for (const auto& [tenants, row] : by_tenants) rows.push_back(row);
  return rows;
}

}  // namespace

double MeasuredCard::peaks_together() const {
  double sum = 0;
  for (const auto& each : company) sum += each.peak.value_or(0);
  return sum;
}

std::string MeasuredCard::name() const {
  if (id.empty()) return fmt::format("the {} of {}", counted(cards, "card"), node);
  return node.empty() ? "card " + id : fmt::format("card {} of {}", id, node);
}

void measure_cards(const Cluster& cluster, std::span<const NodeLedger> ledgers, const usage::Observations& observations,
                   Measurements& measurements) {
  auto places = Places(cluster, ledgers, observations, measurements).all;
  const bool has_counters =
      std::ranges::any_of(observations.pods, [](const auto& each) { return !each.second.restarts.empty(); });
  measurements.densities = densities_of(cluster, places, has_counters);
  for (auto& place : places) {
    find_company(place);
    weigh_card(place, measurements.headroom_percent);
    if (place.use != nullptr || place.card.peaks_together() > 0) measurements.cards.push_back(std::move(place.card));
  }
  std::ranges::stable_sort(measurements.cards, {}, &MeasuredCard::node);
}

}  // namespace podfit::gpu

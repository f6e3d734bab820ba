// What its tenants did to a card, and what became of them.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/gpu/packing.hpp"
#include "analysis/gpu/places.hpp"
#include "analysis/gpu/tenants.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

constexpr double k_busy = 0.9;

/// A sample is the peak of a step, so a pod and its successor are both in the step of the handover. They did not meet.
bool is_there(const Stay& stay, double time) { return stay.first == time || (stay.first < time && time < stay.last); }

/// How many were there at a time. On several cards, as if they were spread evenly.
class Census {
 public:
  explicit Census(const Place& place) : m_cards(place.card.cards), m_is_exclusive(is_exclusive(place)) {
    for (const auto& stay : place.stays) {
      m_arrivals.push_back(stay.first);
      if (stay.tenant == nullptr) m_departures.push_back(stay.last);
    }
    std::ranges::sort(m_arrivals);
    std::ranges::sort(m_departures);
  }

  static bool is_exclusive(const Place& place) {
    return (place.use != nullptr && place.use->is_exclusive) || (place.ledger != nullptr && !place.ledger->is_shared());
  }

  /// The stay itself counts, also at its end.
  std::int64_t around(const Stay& stay, double time) const {
    if (m_is_exclusive) return 1;
    time = std::clamp(time, stay.first, stay.last);
    const bool is_leaving = stay.tenant == nullptr && time == stay.last;
    // Those that leave with it were there, and its successor was not.
    if (is_leaving && stay.first < time) time = std::nextafter(time, stay.first);
    const auto until = [&](const std::vector<double>& times) {
      return std::ranges::upper_bound(times, time) - times.begin();
    };
    const auto there = until(m_arrivals) - until(m_departures) + (is_leaving && time == stay.last ? 1 : 0);
    return (there + m_cards - 1) / m_cards;
  }

 private:
  std::int64_t m_cards;
  bool m_is_exclusive;
  std::vector<double> m_arrivals;
  std::vector<double> m_departures;
};

/// The latest of the fullest. A change is judged by the company that it leaves, whatever came before.
void find_company(std::vector<Stay>& stays, MeasuredCard& card) {
  std::ranges::stable_sort(stays, {}, &Stay::first);
  double most = -1;
  std::vector<const Stay*> there;
  std::vector<const Stay*> fullest;
  for (const auto& arrival : stays) {
    std::erase_if(there, [&](const Stay* stay) { return !is_there(*stay, arrival.first); });
    there.push_back(&arrival);
    card.most_tenants = std::max(card.most_tenants, std::ssize(there));
    double sum = 0;
    for (const auto* stay : there) sum += stay->who.peak.value_or(0);
    if (sum < most && !arrival.who.is_new) continue;
    most = sum;
    fullest = there;
  }
  for (const auto* stay : fullest) card.company.push_back(stay->who);
}

/// Processes speak only for a card none of whose pods was measured.
void find_company(Place& place) {
  if (Census::is_exclusive(place)) {
    place.card.most_tenants = place.stays.empty() && place.processes.empty() ? 0 : 1;
    return;
  }
  const bool has_peaks = std::ranges::any_of(place.stays, [](const Stay& stay) { return stay.who.peak.has_value(); });
  find_company(has_peaks || place.processes.empty() ? place.stays : place.processes, place.card);
}

/// Each peak must be on one card. Where the cards differ, all are taken to be the largest, which can prove only
/// `Never`.
void pack_peaks(Place& place) {
  const auto& ledger = *place.ledger;
  const auto [least, most] = std::ranges::minmax(ledger.cards, {}, &Card::memory);
  if (!least.memory) return;
  const bool is_hand_made = ledger.scheme == Scheme::HandMade;
  PackingProblem problem{*most.memory, is_hand_made ? 1 : std::ranges::max(ledger.cards, {}, &Card::slots).slots};
  problem.loads.resize(ledger.cards.size());
  for (const auto& stay : place.stays) {
    const bool takes_slot = !is_hand_made || !containers_asking(stay.tenant->text, "nvidia.com/gpu").empty();
    if (stay.who.peak) problem.pieces.push_back({std::llround(std::min(*stay.who.peak, 0x1p50)), takes_slot});
  }
  if (std::ranges::count_if(problem.pieces, &Piece::takes_slot) > problem.slots * place.card.cards) problem.slots = 0;
  const auto packing = pack(problem, k_packing_budget / 10);
  // What is said of declarations is not said again, and a series that shows a card rules assignments out.
  const bool is_news = ledger.fits == Holds::Always && !place.card.perhaps.empty();
  if (packing.fits == Holds::Sometimes && !is_news) return;
  place.card.peaks_fit = packing.fits;
  const auto& assignment = packing.fits == Holds::Sometimes ? packing.worst : packing.best;
  for (std::size_t i = 0; i < assignment.size(); ++i) problem.loads[assignment[i]] += problem.pieces[i].size;
  place.card.fullest = std::ranges::max(problem.loads);
  place.card.largest = *most.memory;
}

void weigh_card(Place& place, const Measurements& measurements) {
  auto& card = place.card;
  usage::Series added;
  if (place.use != nullptr) {
    card.share_compute_saturated = usage::share_above(place.use->compute, k_busy);
    card.share_bandwidth_saturated = usage::share_above(place.use->bandwidth, k_busy);
  }
  const bool has_own_series = place.use != nullptr && !place.use->memory.empty();
  // A sum that lacks a tenant would read as room.
  const auto is_measured = [](const Stay& stay) { return stay.use != nullptr && !stay.use->gpu_memory.empty(); };
  if (!has_own_series && (card.id.empty() || card.perhaps.empty()) && std::ranges::all_of(place.stays, is_measured)) {
    std::vector<std::span<const usage::Sample>> parts;
    parts.reserve(place.stays.size());
    for (const auto& stay : place.stays)
      parts.push_back(usage::samples_between(stay.use->gpu_memory, stay.first, stay.last));
    added = usage::sum_of(parts);
  }
  const auto& memory = has_own_series ? place.use->memory : added;
  card.memory = usage::summarize(memory);
  card.trend = measurements.trend_of(memory);
  if (card.total)
    card.share_over_headroom = usage::share_above(memory, *card.total * measurements.headroom_percent / 100);
}

std::vector<Density> densities_of(const Cluster& cluster, std::span<const Place> places, bool has_counters) {
  constexpr double k_day = 86400;
  std::map<std::int64_t, Density> by_tenants;
  std::set<usage::PodName> counted;
  std::map<usage::PodName, std::vector<bool>> taken;
  for (const auto& place : places) {
    // Its node's place counts its tenants, since not all of them are known.
    if (!place.card.id.empty() && !place.card.perhaps.empty()) continue;
    const Census census(place);
    for (const auto& stay : place.stays) {
      const bool has_own = has_counters ? stay.use != nullptr : stay.tenant != nullptr;
      if (!has_own || stay.who.is_new || (!has_counters && !counted.insert(stay.who.name).second)) continue;
      // A name that moves has several stays, and each step of its counter goes to the first that holds it.
      auto& is_taken = taken[stay.who.name];
      const bool has_moved = stay.use != nullptr && stay.use->times.size() > 1 && !place.card.id.empty();
      std::set<std::int64_t> seen;
      const auto row_at = [&](double time) -> Density& {
        const auto tenants = std::max<std::int64_t>(census.around(stay, time), 1);
        auto& row = by_tenants.try_emplace(tenants, Density{tenants}).first->second;
        if (seen.insert(tenants).second) ++row.pods;
        return row;
      };
      if (!has_counters) {
        row_at(std::nextafter(std::numeric_limits<double>::max(), 0.0)).restarts +=
            cluster.pod(stay.tenant->pod).restarts;
        continue;
      }
      const auto& counter = stay.use->restarts;
      is_taken.resize(counter.size());
      for (std::size_t index = 1; index < counter.size(); ++index) {
        if (is_taken[index] || (has_moved && (counter[index].time < stay.first || counter[index].time > stay.last)))
          continue;
        is_taken[index] = true;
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
  auto places = places_of(cluster, ledgers, observations, measurements.workloads);
  const bool has_counters =
      std::ranges::any_of(observations.pods, [](const auto& each) { return !each.second.restarts.empty(); });
  measurements.densities = densities_of(cluster, places, has_counters);
  for (auto& place : places) {
    find_company(place);
    if (place.card.id.empty()) pack_peaks(place);
    weigh_card(place, measurements);
    if (place.use != nullptr || place.card.memory || place.card.peaks_together() > 0)
      measurements.cards.push_back(std::move(place.card));
  }
  std::ranges::stable_sort(measurements.cards, {}, &MeasuredCard::node);
}

}  // namespace podfit::gpu

#include "analysis/gpu/places.hpp"

#include <algorithm>

#include "analysis/gpu/declarations.hpp"

namespace podfit::gpu {
namespace {

bool is_instance(std::string_view id) { return id.find("/mig-") != std::string_view::npos; }

/// Empty for an id that is made of a node, an index or a bus address.
std::string uuid_in(std::string_view id) {
  return id.starts_with("GPU-") || id.starts_with("MIG-") ? std::string(id.substr(0, id.find('/'))) : "";
}

/// If all its cards have the same.
std::optional<std::int64_t> common_memory(const NodeLedger& ledger) {
  const auto differs = [&](const Card& card) { return card.memory != ledger.cards.front().memory; };
  return ledger.cards.empty() || std::ranges::any_of(ledger.cards, differs) ? std::nullopt
                                                                            : ledger.cards.front().memory;
}

/// A name outlasts its card, as a StatefulSet's does.
bool has_left(const usage::PodUse& use, const std::string& card) {
  const auto* here = find_in(use.times, card);
  return here != nullptr && std::ranges::any_of(use.times, [&](const auto& other) {
           return other.second.first >= here->last && other.second.last > here->last;
         });
}

class Places {
 public:
  Places(const Cluster& cluster, std::span<const NodeLedger> ledgers, const usage::Observations& observations,
         std::span<const MeasuredWorkload> workloads)
      : m_cluster(cluster), m_observations(observations) {
    for (const auto& workload : workloads) {
      if (const auto peak = workload.peak()) m_workload_peaks[workload.family] = *peak;
    }
    for (const auto& ledger : ledgers) {
      m_ledgers[ledger.name] = &ledger;
      for (const auto& card : ledger.cards) {
        if (ledger.scheme == Scheme::Hami || ledger.scheme == Scheme::Volcano) m_registered[card.id] = {&ledger, &card};
      }
      for (const auto& tenant : ledger.tenants) {
        if (!is_new(tenant)) m_residents[{tenant.namespace_name, tenant.name}] = {&ledger, &tenant};
      }
    }
    for (const auto& use : observations.cards) {
      place_with(use.id, use.node).use = &use;
      if (use.index && !is_instance(use.id)) ++m_numbered[{use.node, *use.index}];
    }
    for (const auto& [name, use] : observations.pods) {
      for (const auto& id : use.cards) add_observed(name, use, id);
    }
    for (std::size_t index = 0; index < m_all.size(); ++index) describe(index);
    for (const auto& ledger : ledgers) add_unobserved(ledger);
  }

  std::vector<Place> take() && {
    std::ranges::stable_partition(m_all, [](const Place& each) { return each.card.id.empty(); });
    return std::move(m_all);
  }

 private:
  bool is_new(const Tenant& tenant) const { return m_cluster.pod(tenant.pod).created >= k_simulated_epoch; }

  Place& place_with(const std::string& id, const std::string& node) {
    const auto [entry, is_first] = m_by_id.try_emplace(id, m_all.size());
    if (!is_first) return m_all[entry->second];
    auto& place = m_all.emplace_back(Place{{node, id}});
    place.card.uuid = m_registered.contains(id) ? id : uuid_in(id);
    if (const auto* ledger = find_in(m_ledgers, node)) place.ledger = *ledger;
    if (const auto* registered = find_in(m_registered, id)) place.ledger = registered->first;
    return place;
  }

  Stay stay_of(const usage::PodName& name, const Tenant* tenant) const {
    Stay stay{{name, {}}, find_in(m_observations.pods, name), tenant};
    if (stay.use != nullptr) {
      const auto& memory = stay.use->gpu_memory;
      const auto& dated = memory.empty() ? stay.use->restarts : memory;
      if (!dated.empty()) stay.first = dated.front().time;
      if (!dated.empty() && tenant == nullptr) stay.last = dated.back().time;
      if (!memory.empty()) stay.who.peak = std::ranges::max(memory, {}, &usage::Sample::value).value;
    }
    if (tenant == nullptr) return stay;
    stay.who.workload = tenant->workload;
    stay.who.is_new = is_new(*tenant);
    if (stay.who.is_new) {
      // It comes after all that was measured.
      stay.first = std::numeric_limits<double>::max();
      if (const auto* peak = find_in(m_workload_peaks, usage::family_of(m_cluster.shape_of(tenant->pod), name.name)))
        stay.who.peak = *peak;
    }
    if (const auto declared = as_whole_pod(*tenant).declared; stay.who.peak && tenant->is_held && declared)
      stay.who.peak = std::min(*stay.who.peak, static_cast<double>(*declared));
    return stay;
  }

  void add_observed(const usage::PodName& name, const usage::PodUse& use, const std::string& id) {
    auto& place = place_with(id, use.node);
    if (use.is_process) return place.processes.push_back(stay_of(name, nullptr));
    const auto* resident = has_left(use, id) ? nullptr : find_in(m_residents, name);
    // Many series name no node, or the exporter's own host.
    if (resident != nullptr && place.ledger == nullptr) place.ledger = resident->first;
    const auto* tenant = resident != nullptr && resident->first == place.ledger ? resident->second : nullptr;
    auto& stay = place.stays.emplace_back(stay_of(name, tenant));
    if (tenant != nullptr) m_seated.insert(tenant);
    if (const auto* time = find_in(use.times, id)) {
      stay.first = time->first;
      if (tenant == nullptr) stay.last = time->last;
    }
  }

  /// Gives a card of the series the name and the size that its ledger has for it.
  void describe(std::size_t index) {
    auto& [card, use, ledger, stays, processes] = m_all[index];
    const auto* registered = find_in(m_registered, card.id);
    if (use != nullptr) card.total = use->total;
    if (ledger != nullptr) card.node = ledger->name;
    if (!card.total && ledger != nullptr)
      card.total = registered != nullptr ? registered->second->memory : common_memory(*ledger);
    for (const auto& stay : stays) {
      if (!card.total && is_instance(card.id) && stay.tenant != nullptr)
        card.total = memory_around(*stay.tenant, *ledger);
    }
    if (registered != nullptr) return;
    // An instance has its card's index, which is not its place in the ledger.
    if (ledger != nullptr && ledger->cards.size() == 1) m_by_id[card.node + '/' + ledger->cards.front().id] = index;
    if (use == nullptr || !use->index || is_instance(card.id)) return;
    // Cards of unnamed nodes, or one and its replacement, are told apart only by their own ids.
    const auto number = std::to_string(*use->index);
    if (m_numbered[{use->node, *use->index}] == 1 || (use->node.empty() && !card.node.empty())) card.id = number;
    m_by_id[card.node + '/' + number] = index;
  }

  /// Tenants that no series puts on a card go where the ledger has them.
  void add_unobserved(const NodeLedger& ledger) {
    const auto unseen = [&](const Tenant& tenant) { return !m_seated.contains(&tenant); };
    if (!ledger.is_shared() || ledger.cards.empty() || std::ranges::none_of(ledger.tenants, unseen)) return;
    const auto is_placed = [&](const Tenant& each) { return !unseen(each) || !m_cluster.pod(each.pod).cards.empty(); };
    if (!ledger.is_recorded && !(ledger.scheme == Scheme::Hami && std::ranges::all_of(ledger.tenants, is_placed)))
      return add_whole_node(ledger);
    for (const auto& card : ledger.cards) {
      const auto* known = find_in(m_by_id, m_registered.contains(card.id) ? card.id : ledger.name + '/' + card.id);
      auto& place = known != nullptr ? m_all[*known] : m_all.emplace_back(Place{{ledger.name, card.id}, {}, &ledger});
      if (!place.card.total) place.card.total = card.memory;
      if (m_registered.contains(card.id)) place.card.uuid = card.id;
      for (const auto index : card.tenants) {
        const auto& tenant = ledger.tenants[index];
        if (unseen(tenant)) place.stays.push_back(stay_of({tenant.namespace_name, tenant.name}, &tenant));
      }
    }
  }

  void add_whole_node(const NodeLedger& ledger) {
    Place place{{ledger.name, {}, std::ssize(ledger.cards), 0.0}, {}, &ledger};
    for (const auto& card : ledger.cards) {
      auto& total = place.card.total;
      total = total && card.memory ? std::optional(*total + static_cast<double>(*card.memory)) : std::nullopt;
    }
    std::vector<usage::PodName> unplaced;
    for (const auto& tenant : ledger.tenants) {
      const auto& stay = place.stays.emplace_back(stay_of({tenant.namespace_name, tenant.name}, &tenant));
      if (!m_seated.contains(&tenant) && !stay.who.is_new) unplaced.push_back(stay.who.name);
    }
    for (auto& other : m_all) {
      if (other.ledger == &ledger) other.card.perhaps = unplaced;
    }
    if (unplaced.size() == ledger.tenants.size()) place.card.perhaps = std::move(unplaced);
    m_all.push_back(std::move(place));
  }

  const Cluster& m_cluster;
  const usage::Observations& m_observations;
  std::vector<Place> m_all;
  std::map<std::string, const NodeLedger*> m_ledgers;
  std::map<std::string, std::pair<const NodeLedger*, const Card*>> m_registered;  ///< By UUID.
  std::map<usage::PodName, std::pair<const NodeLedger*, const Tenant*>> m_residents;
  std::set<const Tenant*> m_seated;  ///< By a series.
  std::map<usage::Family, double> m_workload_peaks;
  std::map<std::pair<std::string, std::int64_t>, int> m_numbered;  ///< How many cards have a node and an index.
  std::map<std::string, std::size_t> m_by_id;                      ///< Places, by a card's own id and by `node/index`.
};

}  // namespace

std::vector<Place> places_of(const Cluster& cluster, std::span<const NodeLedger> ledgers,
                             const usage::Observations& observations, std::span<const MeasuredWorkload> workloads) {
  return Places(cluster, ledgers, observations, workloads).take();
}

}  // namespace podfit::gpu

#include "analysis/gpu/measurements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/gpu/declarations.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "usage/recommendation.hpp"

namespace podfit::gpu {
namespace {

constexpr std::size_t k_trend_points = 24;
constexpr double k_full_cache = 0.95;

std::int64_t whole_bytes(double bytes) { return static_cast<std::int64_t>(std::ceil(std::clamp(bytes, 0.0, 0x1p62))); }

/// One that declares nothing could, in its node's resource and its first container that has a device.
Tenant with_place_to_declare(Tenant tenant, const NodeLedger* ledger) {
  if (ledger == nullptr || tenant.declared || !tenant.resource.empty()) return tenant;
  const auto is_device = [](const Member& limit) { return is_extended_resource(limit.key); };
  for (const auto& container : tenant.text["spec"]["containers"].items()) {
    if (tenant.container.empty() && std::ranges::any_of(container["resources"]["limits"].members(), is_device))
      tenant.container = container["name"].str();
  }
  tenant.resource = ledger->memory_resource;
  tenant.unit = ledger->memory_unit;
  return tenant;
}

/// A queue is looked up by the nearest sample that is not earlier, since the two may be scraped apart.
double share_starved(const usage::PodUse& use) {
  const auto is_starved = [&](const usage::Sample& cache) {
    const auto queue = std::ranges::lower_bound(use.queue, cache.time, {}, &usage::Sample::time);
    return cache.value >= k_full_cache && queue != use.queue.end() && queue->value > 0;
  };
  if (use.cache.empty()) return 0;
  return static_cast<double>(std::ranges::count_if(use.cache, is_starved)) / static_cast<double>(use.cache.size());
}

/// No more than there are samples, or a series would seem to have gaps; and fewer for a fleet, whose page must open.
std::size_t series_points_for(const usage::Observations& observations) {
  constexpr std::size_t k_most_points = 96;
  constexpr std::size_t k_points_in_all = 500'000;
  std::size_t longest = 1;
  for (const auto& [name, use] : observations.pods) longest = std::max(longest, use.gpu_memory.size());
  for (const auto& card : observations.cards) longest = std::max(longest, card.memory.size());
  const auto share = k_points_in_all / (1 + observations.pods.size() + observations.cards.size());
  return std::min(longest, std::clamp(share, k_trend_points / 2, k_most_points));
}

class Measurer {
 public:
  Measurer(const Cluster& cluster, std::span<const NodeLedger> ledgers, Measurements& out)
      : m_cluster(cluster), m_out(out), m_cardless(cardless_pods(cluster, ledgers)) {
    for (const auto& ledger : ledgers) {
      for (const auto& tenant : ledger.tenants) add_tenant(tenant, &ledger, true);
    }
    for (const auto& [tenant, ledger] : m_cardless) add_tenant(tenant, ledger, false);
  }

  void add(const usage::Observations& observations) {
    const usage::Families families(m_cluster, observations);
    find_window(observations);
    for (const auto& [family, members] : families.all()) add_family(family, members);
    const auto recommendations = usage::recommend(m_witnesses);
    for (std::size_t index = 0; index < recommendations.size(); ++index)
      recommend(*m_witness_pods[index], m_out.workloads[m_witnesses[index].workload], recommendations[index]);
    for (const auto& file : observations.load_tests)
      for (auto& test : tested_uses(file)) add_test(std::move(test));
  }

  void finish() {
    for (auto& [name, pod] : m_pods) {
      if (pod.use || !m_finished.contains(name)) m_out.pods.push_back(std::move(pod));
    }
  }

 private:
  void add_tenant(const Tenant& tenant, const NodeLedger* ledger, bool holds_card) {
    const usage::PodName name{tenant.namespace_name, tenant.name};
    m_pods[name] = {name, tenant.workload, true, as_whole_pod(tenant).declared, {}, {}, holds_card};
    if (!m_cluster.pod(tenant.pod).exists()) m_finished.insert(name);
    auto& newest = m_newest[usage::family_of(m_cluster.shape_of(tenant.pod), tenant.name)];
    if (newest.first == nullptr || (ledger != nullptr && is_newer(tenant, *newest.first))) newest = {&tenant, ledger};
  }

  bool is_newer(const Tenant& one, const Tenant& other) const {
    return m_cluster.pod(one.pod).created > m_cluster.pod(other.pod).created;
  }

  void find_window(const usage::Observations& observations) {
    const auto widen = [&](const usage::Series& series) {
      if (series.empty()) return;
      const auto [first, last] = m_out.window.value_or(std::pair(series.front().time, series.back().time));
      m_out.window = {std::min(first, series.front().time), std::max(last, series.back().time)};
    };
    for (const auto& [name, use] : observations.pods) widen(use.gpu_memory);
    for (const auto& card : observations.cards) widen(card.memory);
  }

  MeasuredWorkload unmeasured(const usage::Family& family) const {
    MeasuredWorkload workload{family};
    if (const auto* newest = find_in(m_newest, family)) {
      const auto& [tenant, ledger] = *newest;
      workload.tenant = as_whole_pod(with_place_to_declare(*tenant, ledger));
      if (ledger != nullptr) workload.card_memory = memory_around(*tenant, *ledger);
      workload.preallocates = workload.tenant->vllm_share.has_value();
    }
    return workload;
  }

  /// The newest family of each template that goes by the name: its own, or its workload's.
  std::vector<usage::Family> families_named(const usage::PodName& named) const {
    std::map<std::pair<std::string, std::string>, std::pair<usage::Family, const Tenant*>> found;
    for (const auto& [family, newest] : m_newest) {
      const auto& tenant = *newest.first;
      if (!named.namespace_name.empty() && named.namespace_name != family.namespace_name) continue;
      if (named.name != family.name && named.name != tenant.workload.name &&
          lowercase(named.name) != lowercase(tenant.workload.kind + '/' + tenant.workload.name))
        continue;
      auto& known = found[{tenant.workload.str(), with_place_to_declare(tenant, newest.second).container}];
      if (known.second == nullptr || is_newer(tenant, *known.second)) known = {family, &tenant};
    }
    std::vector<usage::Family> families;
    families.reserve(found.size());
    for (const auto& [key, each] : found) families.push_back(each.first);
    return families;
  }

  void add_test(TestedUse test) {
    const auto families = families_named(test.named);
    if (families.size() == 1) {
      charge(test, families.front());
    } else if (test.named.name.empty()) {
      test.gaps.push_back({fmt::format("{}: the load test of {} names no workload", test.file, test.target),
                           "give " + own_command("loadtest --workload NAMESPACE/NAME")});
    } else {
      std::vector<std::string> names;
      names.reserve(families.size());
      for (const auto& family : families)
        names.push_back(fmt::format("{} of {}", family.str(), m_newest.at(family).first->workload.str()));
      test.gaps.push_back({fmt::format("{}: it is a load test of {}, which {}", test.file, test.named.str(),
                                       names.empty() ? "has no pod with a GPU here" : "may be " + abridged(names)),
                           "correct the namespace and the workload in the file"});
    }
    m_out.tests.push_back(std::move(test));
  }

  void charge(TestedUse& test, const usage::Family& family) {
    auto place = std::ranges::find(m_out.workloads, family, &MeasuredWorkload::family);
    if (place == m_out.workloads.end()) place = m_out.workloads.insert(place, unmeasured(family));
    auto& workload = *place;
    const auto newest = unmeasured(family);
    workload.tenant = newest.tenant;
    workload.card_memory = newest.card_memory;
    test.workload = workload.tenant->workload;
    test.declared = workload.declared();
    if (test.recommended) {
      const auto peak = test.fullest()->peak;
      if (workload.preallocates) test.recommended = peak;
      if (peak <= workload.card_memory) test.recommended = std::min(test.recommended, workload.card_memory);
      workload.is_sized_by_test = workload.is_sized_by_test || test.recommended > workload.recommended;
      workload.recommended = std::max(workload.recommended, test.recommended);
    }
    workload.tests.push_back(test);
  }

  void add_family(const usage::Family& family, std::span<const usage::Families::Member> members) {
    auto workload = unmeasured(family);
    std::vector<const usage::Series*> series;
    double fullest = -1;
    for (const auto& [name, use, live] : members) {
      if (use->gpu_memory.empty() && use->cache.empty()) continue;
      auto& pod = m_pods.try_emplace(*name, MeasuredPod{*name}).first->second;
      pod.is_live = live.has_value();
      if (workload.tenant && !pod.workload) pod.workload = workload.tenant->workload;
      ++workload.pods;
      add_server(*use, workload);
      pod.use = usage::summarize(use->gpu_memory);
      if (!pod.use) continue;
      pod.trend = m_out.trend_of(use->gpu_memory);
      series.push_back(&use->gpu_memory);
      m_witnesses.push_back({*pod.use, m_out.workloads.size()});
      m_witness_pods.push_back(&pod);
      if (pod.use->peak <= fullest) continue;
      fullest = pod.use->peak;
      workload.fullest_pod = name->name;
      if (const auto declared = workload.declared())
        workload.share_over_declared = *usage::share_above(use->gpu_memory, static_cast<double>(*declared));
    }
    if (workload.pods == 0) return;
    workload.use = usage::summarize(series);
    if (workload.use)
      workload.trend = usage::peaks_over_time(series, m_out.window->first, m_out.window->second, k_trend_points);
    m_out.workloads.push_back(std::move(workload));
  }

  static void add_server(const usage::PodUse& use, MeasuredWorkload& workload) {
    if (const auto cache = usage::summarize(use.cache)) {
      workload.preallocates = true;
      workload.cache_peak = std::max(workload.cache_peak.value_or(0), cache->peak);
    }
    if (const auto queue = usage::summarize(use.queue))
      workload.queue_peak = std::max(workload.queue_peak.value_or(0), queue->peak);
    workload.share_starved = std::max(workload.share_starved, share_starved(use));
  }

  static void recommend(MeasuredPod& pod, MeasuredWorkload& workload, usage::Recommendation recommendation) {
    // A pod whose processes the exporter cannot see reads as zero.
    if (pod.use->peak <= 0) return;
    if (workload.preallocates) recommendation = {pod.use->peak, 1};
    auto bytes = whole_bytes(recommendation.bytes);
    if (workload.card_memory && whole_bytes(pod.use->peak) <= *workload.card_memory)
      bytes = std::min(bytes, *workload.card_memory);
    pod.recommended = bytes;
    if (bytes <= workload.recommended.value_or(0)) return;
    workload.recommended = bytes;
    workload.peers = recommendation.peers;
  }

  const Cluster& m_cluster;
  Measurements& m_out;
  std::vector<Cardless> m_cardless;
  std::set<usage::PodName> m_finished;  ///< These are listed only if they were measured.
  std::map<usage::PodName, MeasuredPod> m_pods;
  std::map<usage::Family, std::pair<const Tenant*, const NodeLedger*>> m_newest;
  std::vector<usage::Witness> m_witnesses;
  std::vector<MeasuredPod*> m_witness_pods;
};

}  // namespace

std::optional<double> MeasuredWorkload::peak() const {
  auto largest = use ? std::optional(use->peak) : std::nullopt;
  for (const auto& test : tests) {
    if (const auto* step = test.fullest(); step != nullptr && !test.is_among_others)
      largest = std::max(largest.value_or(0), static_cast<double>(step->peak));
  }
  return largest;
}

Measurements measure(const Cluster& cluster, std::span<const NodeLedger> ledgers,
                     const usage::Observations* observations, double headroom_percent, bool keeps_series) {
  Measurements out;
  if (keeps_series && observations != nullptr) out.series_points = series_points_for(*observations);
  out.headroom_percent = headroom_percent;
  out.has_source = observations != nullptr;
  Measurer measurer(cluster, ledgers, out);
  if (observations != nullptr) measurer.add(*observations);
  measurer.finish();
  if (observations == nullptr) return out;
  out.gaps = observations->gaps;
  out.warnings = observations->warnings;
  measure_cards(cluster, ledgers, *observations, out);
  return out;
}

std::vector<std::optional<double>> Measurements::trend_of(const usage::Series& series) const {
  if (series_points == 0 || series.empty() || !window) return {};
  const usage::Series* const only[] = {&series};
  return usage::peaks_over_time(only, window->first, window->second, series_points);
}

void Measurements::narrow(std::span<const NodeLedger> nodes, bool by_node, std::string_view namespace_name) {
  std::set<std::string> names;
  std::set<std::string> owners;
  for (const auto& ledger : nodes) {
    names.insert(ledger.name);
    for (const auto& tenant : ledger.tenants) owners.insert(tenant.workload.str());
  }
  const auto is_other = [&](const usage::PodName& name, const std::string& owner) {
    return (!namespace_name.empty() && name.namespace_name != namespace_name) || (by_node && !owners.contains(owner));
  };
  std::erase_if(pods,
                [&](const MeasuredPod& pod) { return is_other(pod.name, pod.workload ? pod.workload->str() : ""); });
  std::erase_if(workloads, [&](const MeasuredWorkload& each) { return is_other(each.family, each.name()); });
  std::erase_if(tests, [&](const TestedUse& test) {
    return test.workload ? is_other({test.workload->namespace_name, {}}, test.workload->str())
                         : is_other(test.named, {});
  });
  std::erase_if(cards, [&](const MeasuredCard& card) { return !names.contains(card.node); });
}

usage::Occupancy occupancy_of(std::span<const NodeLedger> ledgers) {
  // A pod that is alone on a shared card now may not have been so all through the window.
  std::map<std::string, bool, std::less<>> nodes;
  std::map<usage::PodName, bool> pods;
  for (const auto& ledger : ledgers) {
    if (ledger.enforcement == Enforcement::Unknown) continue;
    nodes[ledger.name] = !ledger.is_shared();
    for (const auto& tenant : ledger.tenants) pods[{tenant.namespace_name, tenant.name}] = !ledger.is_shared();
  }
  return {[nodes = std::move(nodes), pods = std::move(pods)](const usage::PodName& pod, std::string_view node) {
    if (const auto found = nodes.find(node); found != nodes.end()) return std::optional(found->second);
    const auto* is_alone = find_in(pods, pod);
    return is_alone != nullptr ? std::optional(*is_alone) : std::nullopt;
  }};
}

}  // namespace podfit::gpu

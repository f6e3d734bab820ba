#include "analysis/gpu/measurements.hpp"

#include <algorithm>
#include <cmath>

#include "usage/recommendation.hpp"

namespace podfit::gpu {
namespace {

constexpr std::size_t k_trend_points = 24;
constexpr double k_full_cache = 0.95;

std::int64_t whole_bytes(double bytes) { return static_cast<std::int64_t>(std::ceil(std::clamp(bytes, 0.0, 0x1p62))); }

std::optional<std::int64_t> largest_card(const NodeLedger& ledger) {
  std::optional<std::int64_t> largest;
  for (const auto& card : ledger.cards) largest = std::max(largest, card.memory);
  return largest;
}

/// One that declares nothing could, in its node's resource and its first container that has a device.
Tenant with_place_to_declare(Tenant tenant, const NodeLedger& ledger) {
  if (tenant.declared || !tenant.resource.empty()) return tenant;
  const auto is_device = [](const Member& limit) { return is_extended_resource(limit.key); };
  for (const auto& container : tenant.text["spec"]["containers"].items()) {
    if (tenant.container.empty() && std::ranges::any_of(container["resources"]["limits"].members(), is_device))
      tenant.container = container["name"].str();
  }
  tenant.resource = ledger.memory_resource;
  tenant.unit = ledger.memory_unit;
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

class Measurer {
 public:
  Measurer(const Cluster& cluster, std::span<const NodeLedger> ledgers, Measurements& out)
      : m_cluster(cluster), m_out(out) {
    for (const auto& ledger : ledgers) {
      for (const auto& tenant : ledger.tenants) add_tenant(tenant, ledger);
    }
  }

  void add(const usage::Observations& observations) {
    const usage::Families families(m_cluster, observations);
    find_window(observations);
    for (const auto& [family, members] : families.all()) add_family(family, members);
    const auto recommendations = usage::recommend(m_witnesses);
    for (std::size_t index = 0; index < recommendations.size(); ++index)
      recommend(*m_witness_pods[index], m_out.workloads[m_witnesses[index].workload], recommendations[index]);
  }

  void finish() {
    for (auto& [name, pod] : m_pods) m_out.pods.push_back(std::move(pod));
  }

 private:
  void add_tenant(const Tenant& tenant, const NodeLedger& ledger) {
    const usage::PodName name{tenant.namespace_name, tenant.name};
    m_pods[name] = {name, tenant.workload, true, tenant.declared};
    auto& newest = m_newest[usage::family_of(m_cluster.shape_of(tenant.pod), tenant.name)];
    if (newest.first == nullptr || m_cluster.pod(tenant.pod).created > m_cluster.pod(newest.first->pod).created)
      newest = {&tenant, &ledger};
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

  void add_family(const usage::Family& family, std::span<const usage::Families::Member> members) {
    MeasuredWorkload workload{family};
    if (const auto* newest = find_in(m_newest, family)) {
      workload.tenant = with_place_to_declare(*newest->first, *newest->second);
      workload.card_memory = largest_card(*newest->second);
      workload.preallocates = workload.tenant->vllm_share.has_value();
    }
    std::vector<const usage::Series*> series;
    double fullest = -1;
    for (const auto& [name, use, live] : members) {
      if (use->gpu_memory.empty() && use->cache.empty()) continue;
      auto& pod = m_pods.try_emplace(*name, MeasuredPod{*name}).first->second;
      pod.is_live = live.has_value();
      if (workload.tenant) pod.workload = workload.tenant->workload;
      ++workload.pods;
      add_server(*use, workload);
      pod.use = usage::summarize(use->gpu_memory);
      if (!pod.use) continue;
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
  std::map<usage::PodName, MeasuredPod> m_pods;
  std::map<usage::Family, std::pair<const Tenant*, const NodeLedger*>> m_newest;
  std::vector<usage::Witness> m_witnesses;
  std::vector<MeasuredPod*> m_witness_pods;
};

}  // namespace

Measurements measure(const Cluster& cluster, std::span<const NodeLedger> ledgers,
                     const usage::Observations* observations, double headroom_percent) {
  Measurements out;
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

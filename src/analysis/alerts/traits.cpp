#include "analysis/alerts/traits.hpp"

#include <algorithm>

#include "analysis/gpu/scheme.hpp"
#include "autoscaler/autoscaler.hpp"
#include "autoscaler/node_pools.hpp"
#include "base/text.hpp"
#include "simulation/run.hpp"
#include "usage/patterns.hpp"

namespace podfit::alerts {
namespace {

void note_gpus(const Cluster& cluster, Traits& traits) {
  std::set<std::string> of_two_units;
  for (const auto& ledger : gpu::ledgers(cluster)) {
    const bool is_nvidia = ledger.scheme != gpu::Scheme::Amd && ledger.scheme != gpu::Scheme::Intel;
    (is_nvidia ? traits.has_nvidia : traits.has_other_gpus) = true;
    traits.shares_cards |= is_nvidia && ledger.is_shared();
    traits.has_hami |= ledger.scheme == gpu::Scheme::Hami;
    traits.has_vllm |=
        std::ranges::any_of(ledger.tenants, [](const auto& each) { return each.vllm_share.has_value(); });
    if (ledger.scheme == gpu::Scheme::Volcano) traits.gpu_resources.insert("volcano.sh/vgpu-number");
    const auto sharing = gpu::sharing_of(cluster.nodes()[ledger.node], cluster.gpu_settings()).value_or(gpu::Sharing());
    for (const auto& group : sharing.groups) traits.gpu_resources.insert(group.resource);
    if (ledger.memory_resource.empty() || ledger.enforcement == gpu::Enforcement::Enforced) continue;
    traits.gpu_resources.insert(ledger.memory_resource);
    if (ledger.memory_unit == 0) continue;
    const auto known = traits.memory_units.emplace(ledger.memory_resource, ledger.memory_unit).first;
    if (known->second != ledger.memory_unit) of_two_units.insert(ledger.memory_resource);
  }
  for (const auto& each : of_two_units) traits.memory_units.erase(each);
  traits.gpu_resources.erase("");
  if (traits.has_hami) traits.gpu_resources.insert("nvidia.com/gpu");
}

void note_pods(const Cluster& cluster, Traits& traits) {
  std::set<Symbol> images;
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
    const auto& spec = *cluster.shape(id).spec;
    images.insert(spec.images.begin(), spec.images.end());
    // A pool that has shrunk to nothing shows only in the pods that ask for it.
    for (const auto& each : spec.amounts) {
      if (each.resource != "nvidia.com/gpu") continue;
      traits.has_nvidia = true;
      traits.gpu_resources.insert(each.resource.str());
    }
  }
  for (const auto image : images) {
    const auto name = lowercase(image.text());
    traits.has_vllm |= name.find("vllm") != k_nowhere;
    traits.has_triton |= name.find("triton") != k_nowhere;
  }
}

void note_knative(const Cluster& cluster, Traits& traits) {
  constexpr std::int64_t k_most_concurrency = 1'000'000;
  for (const auto& service : cluster.objects().list_everywhere("Service.serving.knative.dev")) {
    traits.has_knative = true;
    const auto& revision = service["spec"]["template"];
    const auto limit = revision["spec"]["containerConcurrency"].integer_or(0);
    if (limit <= 0 || limit > k_most_concurrency) continue;
    const auto own_name = revision["metadata"]["name"].text();
    traits.limited_pods[{service["metadata"]["namespace"].str(), limit}].push_back(
        own_name.empty() ? usage::exact_pattern(service["metadata"]["name"].text()) + "-[0-9]{5}-.*"
                         : usage::exact_pattern(own_name) + "-.*");
  }
}

/// The label that would put a node with no other in the same pool.
Symbol pool_label_of(const Node& node) {
  for (const auto& [key, value] : node.labels.entries()) {
    if (value != node.pool()) continue;
    Node bare;
    bare.labels.set(key, value);
    if (bare.pool() == value) return key;
  }
  return {};
}

void note_pools(Cluster& cluster, const SimulationSettings& settings, const std::string& pool_label, Traits& traits) {
  static const Symbol k_karpenter_label("karpenter.sh/nodepool");
  std::set<std::string> labels;
  std::set<std::string> pools;
  for (const auto& node : cluster.nodes()) {
    ++traits.nodes;
    if (node.pool().empty()) continue;
    (node.labels.find(k_karpenter_label) != nullptr ? traits.karpenter_pools : pools).insert(node.pool().str());
    labels.insert(node.named_pool.empty() ? pool_label_of(node).str() : pool_label);
  }
  for (const auto& pool : cluster.objects().list_everywhere(autoscaler::k_node_pool_kind)) {
    traits.karpenter_pools.insert(pool["metadata"]["name"].str());
    traits.has_karpenter_limits |= !pool["spec"]["limits"].empty();
    labels.insert(k_karpenter_label.str());
  }
  labels.erase("");
  if (labels.erase(pool_label) > 0) traits.pool_labels.push_back(pool_label);
  traits.pool_labels.insert(traits.pool_labels.end(), labels.begin(), labels.end());

  traits.has_karpenter = !traits.karpenter_pools.empty();
  const auto context = autoscaler_context(cluster, settings);
  const auto groups = autoscaler::cluster_autoscaler(context);
  traits.has_cluster_autoscaler = groups != nullptr;
  if (!groups) return;
  for (const auto& pool : pools) {
    if (auto ceiling = groups->ceiling_of(context, Symbol(pool))) traits.ceilings[pool] = std::move(ceiling->amounts);
  }
}

}  // namespace

Traits traits_of(Cluster& cluster, const SimulationSettings& settings, const std::string& pool_label) {
  Traits traits;
  note_gpus(cluster, traits);
  note_pods(cluster, traits);
  note_knative(cluster, traits);
  note_pools(cluster, settings, pool_label, traits);
  traits.has_hpas = !cluster.objects().list_everywhere("HorizontalPodAutoscaler").empty();
  return traits;
}

}  // namespace podfit::alerts

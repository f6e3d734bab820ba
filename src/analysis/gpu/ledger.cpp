#include "analysis/gpu/ledger.hpp"

#include <numeric>

#include "analysis/gpu/slots.hpp"

namespace podfit::gpu {

std::vector<NodeLedger> ledgers(const Cluster& cluster, std::span<const NodeId> nodes) {
  Tenants tenants(cluster);
  std::vector<NodeLedger> found;
  for (const auto id : nodes) {
    const auto& node = cluster.nodes()[id];
    const auto sharing = node.is_deleted ? std::nullopt : sharing_of(node, cluster.gpu_settings());
    if (!sharing) continue;
    NodeLedger ledger{.node = id,
                      .name = node.name.str(),
                      .pool = node.pool().str(),
                      .product = sharing->product,
                      .scheme = sharing->scheme,
                      .enforcement = sharing->enforcement,
                      .evidence = sharing->evidence,
                      .unevaluated = sharing->unevaluated,
                      .memory_resource = sharing->memory_resource,
                      .memory_unit = sharing->unit};
    enter_slots(ledger, *sharing, cluster, tenants);
    found.push_back(std::move(ledger));
  }
  std::ranges::sort(found, {}, &NodeLedger::name);
  return found;
}

std::vector<NodeLedger> ledgers(const Cluster& cluster) {
  std::vector<NodeId> all(cluster.nodes().size());
  std::iota(all.begin(), all.end(), 0);
  return ledgers(cluster, all);
}

std::optional<NodeLedger> ledger_of(const Cluster& cluster, NodeId node) {
  auto found = ledgers(cluster, {&node, 1});
  return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
}

}  // namespace podfit::gpu

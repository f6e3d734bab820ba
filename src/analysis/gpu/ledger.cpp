#include "analysis/gpu/ledger.hpp"

#include <numeric>

#include "analysis/gpu/dra.hpp"
#include "analysis/gpu/kai.hpp"
#include "analysis/gpu/recorded.hpp"
#include "analysis/gpu/slots.hpp"

namespace podfit::gpu {
namespace {

/// Whether a device plugin hands out the cards, and not only labels tell of them.
bool is_advertised(const Node& node, const Sharing& sharing) {
  return sharing.scheme != Scheme::WholeCards ||
         amount_of(node.allocatable, Symbol(sharing.groups.front().resource)) > 0;
}

}  // namespace

std::vector<NodeLedger> ledgers(const Cluster& cluster, std::span<const NodeId> nodes) {
  Tenants tenants(cluster);
  const DraDevices dra(cluster);
  std::vector<NodeLedger> found;
  for (const auto id : nodes) {
    const auto& node = cluster.nodes()[id];
    if (node.is_deleted) continue;
    auto sharing = sharing_of(node, cluster.gpu_settings());
    // A node that has moved to DRA keeps its labels.
    if (auto published = dra.sharing_of(node); published && !(sharing && is_advertised(node, *sharing)))
      sharing = std::move(published);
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
    if (ledger.scheme == Scheme::Dra) {
      dra.enter(ledger, tenants);
    } else if (ledger.scheme == Scheme::Hami || ledger.scheme == Scheme::Volcano) {
      enter_recorded(ledger, cluster, tenants);
    } else if (ledger.scheme != Scheme::WholeCards || !enter_kai(ledger, *sharing, cluster, tenants)) {
      enter_slots(ledger, *sharing, cluster, tenants);
    }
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

}  // namespace podfit::gpu

#include "analysis/gpu/declarations.hpp"

#include <algorithm>
#include <set>

#include "analysis/gpu/scheme.hpp"
#include "analysis/gpu/tenants.hpp"
#include "base/text.hpp"
#include "model/hami.hpp"

namespace podfit::gpu {
namespace {

/// Of each card. A hand-made amount is spread over the container's slots.
std::int64_t declared_by(const Value& container, std::string_view resource, std::int64_t unit) {
  const auto bytes = capped_bytes(amount_asked(container, resource), unit);
  if (resource == hami::k_memory || resource == "volcano.sh/vgpu-memory") return bytes;
  return bytes / std::max<std::int64_t>(
                     {amount_asked(container, "nvidia.com/gpu"), amount_asked(container, "nvidia.com/gpu.shared"), 1});
}

bool asks_for_gpu(const PodSpec& spec) {
  return std::ranges::any_of(spec.requests, [](const auto& each) {
    const auto& [name, amount] = each;
    return is_extended_resource(name) && !amount.is_zero() &&
           (name.starts_with("nvidia.com/") || name.find("gpu") != k_nowhere);
  });
}

/// For each memory resource, the node with the largest card that has it; null if nodes disagree on its unit.
std::map<std::string, const NodeLedger*> by_memory_resource(std::span<const NodeLedger> ledgers) {
  std::map<std::string, const NodeLedger*> found;
  for (const auto& ledger : ledgers) {
    if (ledger.memory_unit == 0) continue;
    auto& known = found.try_emplace(ledger.memory_resource, &ledger).first->second;
    if (known != nullptr && known->memory_unit != ledger.memory_unit) known = nullptr;
    if (known != nullptr && memory_around({}, ledger) > memory_around({}, *known)) known = &ledger;
  }
  return found;
}

}  // namespace

Tenant as_whole_pod(Tenant tenant) {
  if (tenant.resource.empty() || !tenant.declared) return tenant;
  const auto containers = containers_asking(tenant.text, tenant.resource);
  if (containers.size() < 2) return tenant;
  std::int64_t sum = 0;
  for (const auto& container : containers)
    sum = std::min(sum + declared_by(container, tenant.resource, tenant.unit), k_most_gpu_bytes);
  tenant.declared = std::max(sum, *tenant.declared);
  tenant.container.clear();
  tenant.resource.clear();
  return tenant;
}

std::optional<std::int64_t> memory_around(const Tenant& tenant, const NodeLedger& ledger) {
  const auto is_it = [&](std::size_t place) { return ledger.tenants[place].pod == tenant.pod; };
  std::optional<std::int64_t> largest;
  for (const auto& card : ledger.cards) {
    if (ledger.scheme != Scheme::Mig || std::ranges::any_of(card.tenants, is_it))
      largest = std::max(largest, card.memory);
  }
  return largest;
}

std::vector<Cardless> cardless_pods(const Cluster& cluster, std::span<const NodeLedger> ledgers) {
  std::set<PodId> seated;
  for (const auto& ledger : ledgers) {
    for (const auto& tenant : ledger.tenants) seated.insert(tenant.pod);
  }
  const auto resources = by_memory_resource(ledgers);
  Tenants tenants(cluster);
  std::vector<Cardless> found;
  for (PodId pod = 0; pod < cluster.pod_count(); ++pod) {
    if (!cluster.shape_of(pod).gpu_pod || cluster.pod(pod).phase == Pod::Phase::Deleted || seated.contains(pod))
      continue;
    Cardless each{tenants.of(pod)};
    for (const auto& [resource, ledger] : resources) {
      if (ledger == nullptr) continue;
      for (const auto& container : containers_asking(each.tenant.text, resource)) {
        const auto unit = ledger->memory_unit;
        note_declaration(each.tenant, declared_by(container, resource, unit), container, resource, unit);
        each.tenant.is_held = ledger->enforcement == Enforcement::Enforced;
        each.ledger = ledger;
      }
    }
    if (each.tenant.declared || asks_for_gpu(cluster.spec_of(pod))) found.push_back(std::move(each));
  }
  return found;
}

}  // namespace podfit::gpu

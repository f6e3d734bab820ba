#include "analysis/gpu/tenants.hpp"

#include <algorithm>

#include "model/kinds.hpp"
#include "model/owners.hpp"
#include "model/vllm.hpp"

namespace podfit::gpu {

std::vector<PodId> Tenants::candidates(NodeId node) const {
  std::vector<PodId> pods;
  std::ranges::copy_if(m_cluster.pods_on(node), std::back_inserter(pods),
                       [&](PodId pod) { return m_cluster.pod(pod).holds_node() && m_cluster.shape_of(pod).gpu_pod; });
  std::ranges::sort(pods, {}, [&](PodId pod) {
    return std::tuple(m_cluster.shape_of(pod).namespace_name, std::string_view(m_cluster.pod(pod).name), pod);
  });
  return pods;
}

ObjectName Tenants::workload_of(const PodShape& shape) {
  if (const auto maker = m_makers.of(shape)) return name_of(maker);
  if (const auto deployment = deployment_of(m_cluster, shape)) return name_of(deployment);
  const auto home = shape.namespace_name.text();
  const auto kind = shape.owner_kind.text();
  const auto owner = m_cluster.objects().find(kind, home, shape.owner_name.text());
  if (const auto& above = controller_of(owner))
    return {above["apiVersion"].str(), above["kind"].str(), std::string(home), above["name"].str()};
  if (owner) return name_of(owner);
  std::string version;
  if (kind == "ReplicaSet" || kind == "StatefulSet" || kind == "DaemonSet") version = "apps/v1";
  if (kind == "Job") version = "batch/v1";
  return {version, std::string(kind), std::string(home), shape.owner_name.str()};
}

Tenant Tenants::of(PodId pod) {
  const auto& shape = m_cluster.shape_of(pod);
  const auto [entry, is_new] = m_by_shape.try_emplace(m_cluster.pod(pod).shape);
  auto& common = entry->second;
  if (is_new) {
    common.namespace_name = shape.namespace_name.str();
    common.text = shape.gpu_pod;
    if (!shape.owner_kind.empty()) common.workload = workload_of(shape);
    for (const auto& container : shape.gpu_pod["spec"]["containers"].items())
      common.vllm_share = std::max(common.vllm_share, vllm_share_of(container));
  }
  auto tenant = common;
  tenant.pod = pod;
  tenant.name = m_cluster.pod(pod).name;
  if (shape.owner_kind.empty()) tenant.workload = {"v1", "Pod", tenant.namespace_name, tenant.name};
  return tenant;
}

std::int64_t amount_asked(const Value& container, std::string_view resource) {
  const auto& limit = container["resources"]["limits"][resource];
  const auto& written = limit ? limit : container["resources"]["requests"][resource];
  return written ? std::max<std::int64_t>(quantity_of(written).value(), 0) : 0;
}

std::vector<Value> containers_asking(const Value& pod, std::string_view first, std::string_view second) {
  const auto asked = [&](const Value& each) {
    return std::pair(amount_asked(each, first), amount_asked(each, second));
  };
  std::vector<Value> found;
  Value largest_init;
  for (const auto& container : pod["spec"]["initContainers"].items()) {
    if (is_sidecar(container) && asked(container) > asked({})) found.push_back(container);
    if (asked(container) > asked(largest_init)) largest_init = container;
  }
  std::ranges::copy_if(pod["spec"]["containers"].items(), std::back_inserter(found),
                       [&](const Value& container) { return asked(container) > asked({}); });
  if (found.empty() && largest_init) found.push_back(largest_init);
  return found;
}

void note_declaration(Tenant& tenant, std::int64_t bytes, const Value& container, std::string_view resource,
                      std::int64_t unit) {
  if (tenant.declared >= bytes) return;
  tenant.declared = bytes;
  tenant.container = resource.empty() ? "" : container["name"].text();
  tenant.resource = resource;
  tenant.unit = resource.empty() ? 0 : unit;
}

void seat(Card& card, std::size_t place, std::int64_t bytes) {
  const auto next = std::ranges::lower_bound(card.tenants, place);
  if (next == card.tenants.end() || *next != place) card.tenants.insert(next, place);
  card.declared += bytes;
}

Holds fit_of(std::span<const Card> cards) {
  if (std::ranges::any_of(cards, [](const Card& card) { return card.memory && card.declared > *card.memory; }))
    return Holds::Never;
  const bool is_known = std::ranges::all_of(cards, [](const Card& card) { return card.memory || card.declared == 0; });
  return is_known ? Holds::Always : Holds::Unknown;
}

}  // namespace podfit::gpu

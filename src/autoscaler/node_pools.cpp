#include "autoscaler/node_pools.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "autoscaler/autoscaler.hpp"
#include "base/text.hpp"

namespace podfit::autoscaler {
namespace {

constexpr std::string_view k_node_class_kind = "EC2NodeClass.karpenter.k8s.aws";

std::string why_unused(const Cluster& cluster, const NodePool& pool) {
  const auto& spec = pool.object["spec"];
  const auto class_name = spec["template"]["spec"]["nodeClassRef"]["name"].text();
  if (spec["replicas"]) return "it is static: it keeps its replicas, and does not grow for Pending pods";
  if (pool.object["metadata"]["deletionTimestamp"]) return "it is being deleted";
  if (pool.provider == NodePool::Provider::Aws && !pool.node_class && cluster.shows(k_node_class_kind))
    return fmt::format("it is not ready: its EC2NodeClass {} does not exist", quote(class_name));
  if (is_unready(pool.node_class))
    return fmt::format("it is not ready, since its EC2NodeClass {} is not", quote(class_name));
  return is_unready(pool.object) ? "it is not ready" : "";
}

void count_usage(const Cluster& cluster, NodePool& pool) {
  constexpr std::int64_t k_largest = std::int64_t{1} << 60;
  for (const auto& [name, quantity] : resource_list(pool.object["spec"]["limits"]))
    pool.limits.push_back({Symbol(name), std::clamp<std::int64_t>(scheduler_amount(name, quantity), 0, k_largest)});
  pool.remaining = pool.limits;
  if (pool.limits.empty()) return;
  const auto deduct = [&](const std::vector<Amount>& capacity) {
    for (auto& [resource, amount] : pool.remaining)
      amount = std::max(amount - share_of_limit(capacity, resource), -k_largest);
  };
  for (const auto& node : cluster.nodes()) {
    const auto* its_pool = node.labels.find(label_keys().pool);
    if (its_pool != nullptr && *its_pool == pool.name && !node.is_deleted) deduct(node.capacity);
  }
  // A machine counts from its launch, before it has joined.
  for (const auto& claim : cluster.objects().list("NodeClaim.karpenter.sh")) {
    const auto& status = claim["status"];
    if (pool.name == claim["metadata"]["labels"][label_keys().pool.text()].text() && status["capacity"] &&
        status["nodeName"].empty() && !claim["metadata"]["deletionTimestamp"])
      deduct(scheduler_amounts(resource_list(status["capacity"])));
  }
}

/// The node class's subnets settle it. Without them, a zone is known from a node in it or from the pool's own list.
void find_zones(const Cluster& cluster, NodePool& pool) {
  const auto& keys = label_keys();
  std::map<Symbol, Labels> zones;
  for (const auto& subnet : pool.node_class["status"]["subnets"].items()) {
    auto& labels = zones[Symbol(subnet["zone"].text())];
    if (!subnet["zoneID"].empty()) labels.set(keys.zone_id, Symbol(subnet["zoneID"].text()));
  }
  const auto& listed = pool.requirements.of(keys.zone);
  if (zones.empty() && !listed.is_complement) {
    for (const auto zone : listed.values) zones[zone];
  }
  pool.has_all_zones = !zones.empty();
  const Symbol* region = nullptr;
  for (const auto& node : cluster.nodes()) {
    if (region == nullptr) region = node.labels.find(keys.region);
    const auto* zone = node.labels.find(keys.zone);
    if (zone == nullptr || (pool.has_all_zones && !zones.contains(*zone))) continue;
    auto& labels = zones[*zone];
    if (const auto* id = node.labels.find(keys.zone_id)) labels.set(keys.zone_id, *id);
  }
  if (zones.empty()) zones[Symbol()];
  for (auto& [zone, labels] : zones) {
    if (is_lost(cluster, zone)) continue;
    if (!zone.empty()) labels.set(keys.zone, zone);
    if (region != nullptr) labels.set(keys.region, *region);
    pool.zones.push_back(std::move(labels));
  }
}

/// The lightest first, and then by name.
std::vector<Value> by_weight(std::vector<Value> objects) {
  std::ranges::stable_sort(objects, {}, [](const Value& each) { return each["spec"]["weight"].integer_or(0); });
  return objects;
}

}  // namespace

bool is_unready(const Value& object) {
  return std::ranges::any_of(object["status"]["conditions"].items(), [](const Value& condition) {
    return condition["type"].text() == "Ready" && condition["status"].text() != "True";
  });
}

std::int64_t share_of_limit(const std::vector<Amount>& capacity, Symbol resource) {
  static const Symbol k_nodes("nodes");
  return resource == k_nodes ? 1 : amount_of(capacity, resource);
}

NodePool node_pool(const Cluster& cluster, const Value& object) {
  const auto& node_template = object["spec"]["template"];
  const auto& reference = node_template["spec"]["nodeClassRef"];
  const auto group = reference["group"].text();
  NodePool pool{.name = Symbol(object["metadata"]["name"].text()),
                .object = object,
                .requirements = Requirements::decode(node_template["spec"]["requirements"]),
                .taints = Node::decode(node_template).taints};
  const auto add_label = [&](std::string_view key, std::string_view value) {
    pool.requirements.add(Symbol(key), Allowed::only(Symbol(value)));
  };
  for (const auto& [key, value] : node_template["metadata"]["labels"].members()) add_label(key, value.text());
  add_label(label_keys().pool.text(), pool.name.text());
  if (!group.empty())
    add_label(fmt::format("{}/{}", group, lowercase(reference["kind"].text())), reference["name"].text());
  if (group == "karpenter.k8s.aws") {
    pool.provider = NodePool::Provider::Aws;
    pool.node_class = cluster.objects().find(k_node_class_kind, {}, reference["name"].text());
  } else if (group == "eks.amazonaws.com") {
    pool.provider = NodePool::Provider::AutoMode;
    add_label("eks.amazonaws.com/compute-type", "auto");
  }
  pool.why_unused = why_unused(cluster, pool);
  count_usage(cluster, pool);
  find_zones(cluster, pool);
  return pool;
}

std::vector<NodePool> node_pools(const Cluster& cluster) {
  std::vector<NodePool> pools;
  for (const auto& object : by_weight(cluster.objects().list_everywhere(k_node_pool_kind)))
    pools.push_back(node_pool(cluster, object));
  std::ranges::reverse(pools);
  return pools;
}

std::vector<Value> node_overlays(const Cluster& cluster) {
  auto overlays = by_weight(cluster.objects().list_everywhere("NodeOverlay.karpenter.sh"));
  std::erase_if(overlays, is_unready);
  return overlays;
}

}  // namespace podfit::autoscaler

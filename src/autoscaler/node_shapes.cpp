// What a NodePool's instance types offer to pods, as Karpenter's AWS provider works it out.

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "autoscaler/instance_types.hpp"
#include "autoscaler/node_pools.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "model/amount_limit.hpp"

namespace podfit::autoscaler {
namespace {

constexpr std::int64_t k_gibibyte = std::int64_t{1} << 30;

struct ResourceNames {
  Symbol cpu{"cpu"};
  Symbol memory{"memory"};
  Symbol pods{"pods"};
  Symbol storage{"ephemeral-storage"};
  Symbol gpu{"nvidia.com/gpu"};
};

const ResourceNames& names() {
  static const ResourceNames k_names;
  return k_names;
}

void set_amount(std::vector<Amount>& amounts, Symbol resource, std::int64_t amount) {
  std::erase_if(amounts, [&](const Amount& each) { return each.resource == resource; });
  if (amount > 0) amounts.push_back({resource, std::min(amount, k_largest_amount)});
}

void offer(NodeShape& shape, Symbol resource, std::int64_t amount) {
  set_amount(shape.capacity, resource, amount);
  set_amount(shape.allocatable, resource, amount);
}

std::int64_t amount_or(const Value& value, Symbol resource, std::int64_t fallback) {
  const auto quantity = Quantity::parse(value.text());
  return quantity ? std::clamp<std::int64_t>(scheduler_amount(resource.text(), *quantity), 0, k_largest_amount)
                  : fallback;
}

/// 6% of the first core, 1% of the second, 0.5% of the next two, and 0.25% of the rest.
std::int64_t reserved_millicores(std::int64_t millicores) {
  const auto band = [&](std::int64_t from, std::int64_t to) { return std::clamp(millicores, from, to) - from; };
  return (band(0, 1000) * 6 / 100) + (band(1000, 2000) / 100) + (band(2000, 4000) / 200) +
         (band(4000, INT64_MAX) / 400);
}

/// An eviction threshold is an amount or a percentage, and 100% switches it off.
std::int64_t threshold(const Value& signal, Symbol resource, std::int64_t capacity, std::int64_t fallback) {
  const auto text = signal.text();
  if (!text.ends_with('%')) return amount_or(signal, resource, fallback);
  const auto thousandths = Quantity::parse(text.substr(0, text.size() - 1)).value_or(Quantity()).milli();
  if (thousandths <= 0 || thousandths >= 100'000) return 0;
  return static_cast<std::int64_t>(std::ceil(static_cast<double>(capacity) * static_cast<double>(thousandths) / 1e5));
}

/// What an EC2NodeClass does to an instance type. A missing one stands for the defaults.
class NodeClass {
 public:
  explicit NodeClass(const Value& object) : m_spec(object["spec"]), m_kubelet(m_spec["kubelet"]) {
    const auto alias = m_spec["amiSelectorTerms"].at(0)["alias"].text();
    m_family = lowercase(m_spec["amiFamily"] ? m_spec["amiFamily"].text() : alias.substr(0, alias.find('@')));
  }

  Symbol os() const { return Symbol(is_windows() ? "windows" : "linux"); }

  std::int64_t pods(std::int64_t otherwise, std::int64_t millicores) const {
    const auto count = std::clamp<std::int64_t>(m_kubelet["maxPods"].integer_or(otherwise), 0, INT32_MAX);
    const auto per_core = std::min(m_kubelet["podsPerCore"].integer_or(0), count);
    return per_core > 0 && !is_bottlerocket() ? std::min(count, per_core * std::min(millicores / 1000, count)) : count;
  }

  /// `seen_memory` is the capacity of a real node of the type, which replaces the estimate; 0 if there is none.
  NodeShape shape_of(const InstanceType& type, std::int64_t seen_memory) const {
    const auto& [cpu, memory, pods_name, storage, gpu] = names();
    NodeShape shape{type.name, type.labels, type.devices, type.devices, type.zones, type.price};
    shape.labels.set(label_keys().os, os());
    const auto* arch = type.labels.find(label_keys().arch);
    const auto advertised = (type.memory / k_mebibyte) - (arch != nullptr && *arch == "arm64" ? 64 : 0);
    const auto estimate = (advertised - (((advertised * 75) + 999) / 1000)) * k_mebibyte;
    const auto pod_count = pods(is_windows() ? 110 : type.pods, type.millicores);
    const auto reserving_pods =
        is_bottlerocket() || is_windows() ? pod_count : std::min<std::int64_t>(type.pods, INT32_MAX);
    const auto disk = disk_of(type);
    const auto add = [&](Symbol resource, std::int64_t capacity, std::int64_t kube_reserved, std::int64_t eviction) {
      set_amount(shape.capacity, resource, capacity);
      set_amount(shape.allocatable, resource,
                 capacity - amount_or(m_kubelet["kubeReserved"][resource.text()], resource, kube_reserved) -
                     amount_or(m_kubelet["systemReserved"][resource.text()], resource, 0) - eviction);
    };
    const auto& eviction = m_kubelet["evictionHard"];
    add(cpu, type.millicores, reserved_millicores(type.millicores), 0);
    add(memory, seen_memory > 0 ? seen_memory : estimate, ((11 * reserving_pods) + 255) * k_mebibyte,
        threshold(eviction["memory.available"], memory, estimate, 100 * k_mebibyte));
    add(storage, disk, k_gibibyte, threshold(eviction["nodefs.available"], storage, disk, (disk + 9) / 10));
    offer(shape, pods_name, pod_count);
    for (const auto& [resource, amount] : type.allocatable) {
      set_amount(shape.allocatable, resource, amount);
      set_amount(shape.capacity, resource, std::max(amount, amount_of(shape.capacity, resource)));
    }
    return shape;
  }

 private:
  bool is_windows() const { return m_family.starts_with("windows"); }
  bool is_bottlerocket() const { return m_family == "bottlerocket"; }

  std::int64_t disk_of(const InstanceType& type) const {
    if (m_spec["instanceStorePolicy"].text() == "RAID0" && type.local_storage > 0) return type.local_storage;
    const std::string_view linux_device = is_bottlerocket() ? "/dev/xvdb" : "/dev/xvda";
    const auto device = is_windows() ? "/dev/sda1" : linux_device;
    auto size = (is_windows() ? 50 : 20) * k_gibibyte;
    for (const auto& mapping : m_spec["blockDeviceMappings"].items()) {
      const auto& written = mapping["ebs"]["volumeSize"];
      if (written && mapping["rootVolume"].is_true()) return amount_or(written, names().storage, size);
      if (m_family == "custom" || mapping["deviceName"].text() == device)
        size = amount_or(written, names().storage, size);
    }
    return size;
  }

  Value m_spec;
  Value m_kubelet;
  std::string m_family;
};

/// A device plugin may advertise each card several times.
std::int64_t physical_gpus(const Node& node) {
  const auto number = [&](std::string_view key) { return parse_integer(node.labels.value_of(key).text()).value_or(0); };
  for (const std::string prefix : {"karpenter.k8s.aws", "eks.amazonaws.com"}) {
    const auto* maker = node.labels.find(Symbol(prefix + "/instance-gpu-manufacturer"));
    if (maker != nullptr && *maker != "nvidia") return 0;
    if (const auto count = number(prefix + "/instance-gpu-count"); count > 0) return count;
  }
  if (const auto count = number("nvidia.com/gpu.count"); count > 0) return count;
  return amount_of(node.capacity, names().gpu) / std::max<std::int64_t>(number("nvidia.com/gpu.replicas"), 1);
}

NodeShape shape_of_node(const Node& node, Symbol type, const NodeClass& node_class) {
  NodeShape shape{.name = type, .capacity = node.capacity, .allocatable = node.allocatable};
  shape.labels = labels_implied_by(type);
  shape.labels.set(label_keys().os, node_class.os());
  for (const auto& [key, value] : node.labels.entries()) {
    if (is_type_label(key)) shape.labels.set(key, value);
  }
  for (auto* amounts : {&shape.capacity, &shape.allocatable})
    std::erase_if(*amounts, [](const Amount& each) { return !is_ec2_resource(each.resource); });
  offer(shape, names().gpu, physical_gpus(node));
  offer(shape, names().pods,
        node_class.pods(amount_of(node.allocatable, names().pods), amount_of(node.capacity, names().cpu)));
  return shape;
}

/// One real node of each type, from the pools whose nodes are set up as this one's are. Its own come first.
std::map<Symbol, const Node*> model_nodes(const Cluster& cluster, const NodePool& pool) {
  const auto reference_of = [](const Value& object) { return object["spec"]["template"]["spec"]["nodeClassRef"]; };
  std::set<Symbol> alike = {pool.name};
  for (const auto& other : cluster.objects().list_everywhere(k_node_pool_kind)) {
    if (reference_of(other) == reference_of(pool.object)) alike.emplace(other["metadata"]["name"].text());
  }
  std::map<Symbol, const Node*> models;
  for (const auto& node : cluster.nodes()) {
    const auto* its_pool = node.labels.find(label_keys().pool);
    const auto* type = node.labels.find(label_keys().type);
    if (its_pool == nullptr || type == nullptr || !node.added_by.empty() || !alike.contains(*its_pool)) continue;
    if (*its_pool == pool.name || !models.contains(*type)) models[*type] = &node;
  }
  return models;
}

void apply_overlay(const Value& overlay, const NodePool& pool, std::vector<NodeShape>& shapes) {
  const auto requirements = Requirements::decode(overlay["spec"]["requirements"]);
  if (!pool.requirements.conflict_with(requirements).empty()) return;
  const auto added = scheduler_amounts(resource_list(overlay["spec"]["capacity"]));
  for (auto& shape : shapes) {
    if (shape.meets(requirements) != NodeShape::Match::Yes) continue;
    for (const auto& [resource, amount] : added) offer(shape, resource, amount);
  }
}

/// With no prices, a core counts as much as 8Gi of memory, and an accelerator as more than any of either.
auto rank_of(const NodeShape& shape) {
  std::int64_t accelerators = 0;
  for (const auto& [resource, amount] : shape.capacity) {
    if (is_extended_resource(resource.text()) && !resource.text().starts_with("vpc.")) accelerators += amount;
  }
  const auto* arch = shape.labels.find(label_keys().arch);
  const auto size =
      (amount_of(shape.capacity, names().cpu) / 125) + (amount_of(shape.capacity, names().memory) / k_gibibyte);
  return std::tuple(shape.price.value_or(HUGE_VAL), accelerators, size, arch != nullptr && *arch != "amd64",
                    shape.name);
}

/// Only types with such hardware have these, so the absence of one says something.
bool is_hardware_label(std::string_view key, const NodeShape& shape) {
  if (key.find("-gpu-") != std::string_view::npos) return amount_of(shape.capacity, names().gpu) == 0;
  return key.find("-accelerator-") != std::string_view::npos || key.ends_with("-local-nvme");
}

}  // namespace

bool is_ec2_resource(Symbol resource) {
  constexpr std::string_view k_known[] = {"cpu",
                                          "memory",
                                          "pods",
                                          "ephemeral-storage",
                                          "nvidia.com/gpu",
                                          "amd.com/gpu",
                                          "aws.amazon.com/neuron",
                                          "aws.amazon.com/neuroncore",
                                          "habana.ai/gaudi"};
  return std::ranges::count(k_known, resource.text()) > 0 || resource.text().starts_with("vpc.amazonaws.com/");
}

NodeShape::Match NodeShape::meets(const Requirements& requirements) const {
  auto match = Match::Yes;
  for (const auto& [key, allowed] : requirements.entries()) {
    const auto* value = labels.find(key);
    if ((value == nullptr && !is_type_label(key)) || allowed.has(value)) continue;
    if (value != nullptr || is_hardware_label(key.text(), *this)) return Match::No;
    match = Match::Maybe;
  }
  return match;
}

NodeShapes node_shapes(const Cluster& cluster, const NodePool& pool) {
  const NodeClass node_class(pool.node_class);
  auto models = model_nodes(cluster, pool);
  std::vector<NodeShape> shapes;
  // Auto Mode sets its nodes up in a way of its own, so only those that exist tell their size.
  if (pool.provider != NodePool::Provider::AutoMode) {
    const auto types = decode_instance_types(cluster.objects().find(k_instance_types_kind, {}, "default"));
    for (const auto& type : *types) {
      const auto model = models.extract(type.name);
      shapes.push_back(node_class.shape_of(type, model ? amount_of(model.mapped()->capacity, names().memory) : 0));
    }
  }
  NodeShapes found{{}, !shapes.empty()};
  for (const auto& [type, node] : models) shapes.push_back(shape_of_node(*node, type, node_class));

  std::vector<std::pair<decltype(rank_of(shapes.front())), std::size_t>> order;
  order.reserve(shapes.size());
  for (const auto& shape : shapes) order.emplace_back(rank_of(shape), order.size());
  std::ranges::sort(order);
  for (const auto& each : order) found.all.push_back(std::move(shapes[each.second]));
  for (const auto& overlay : node_overlays(cluster)) apply_overlay(overlay, pool, found.all);
  return found;
}

}  // namespace podfit::autoscaler

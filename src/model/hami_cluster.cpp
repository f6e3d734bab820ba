#include "model/hami_cluster.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace podfit::hami {

bool is_installed(const Cluster& cluster) {
  const auto& nodes = cluster.nodes();
  if (std::ranges::any_of(nodes.annotated(), [&](NodeId node) { return is_registered(nodes[node]); })) return true;
  return std::ranges::any_of(cluster.objects().list("MutatingWebhookConfiguration"), [](const Value& configuration) {
    return std::ranges::any_of(configuration["webhooks"].items(),
                               [](const Value& each) { return each["name"].text() == k_webhook; });
  });
}

std::string other_device(const ResourceList& resources) {
  constexpr std::string_view k_makers[] = {
      "aws.amazon.com/neuron", "birentech.com/", "cambricon.com/",  "enflame.com/",  "huawei.com/Ascend", "hygon.com/",
      "iluvatar.ai/",          "kunlunxin.com/", "metax-tech.com/", "mthreads.com/", "vastaitech.com/"};
  for (const auto& each : resources) {
    if (std::ranges::any_of(k_makers, [&](std::string_view maker) { return each.first.starts_with(maker); }))
      return each.first;
  }
  return {};
}

std::vector<Share> held_by(const Cluster& cluster, PodId pod) {
  const auto record = cluster.pod(pod).cards;
  if (record.empty()) return {};
  return held_by(decode_assignment(record.text()).value_or(Assignment()), cluster.shape_of(pod).gpu_pod);
}

Allowance Allowance::of(const Cluster& cluster, Symbol namespace_name) {
  Allowance allowance;
  for (const auto& quota : cluster.objects().list("ResourceQuota", namespace_name.text())) {
    for (const auto& [resource, limit] :
         {std::pair(k_memory, &allowance.memory), std::pair(k_cores, &allowance.cores)}) {
      const auto& hard = quota["spec"]["hard"][fmt::format("limits.{}", resource)];
      const auto amount = std::max<std::int64_t>(quantity_of(hard).value(), 0);
      if (hard && amount < limit->left) *limit = {quota, hard, amount};
    }
  }
  if (!allowance.is_limited()) return allowance;
  for (const auto shape : cluster.shapes_in(namespace_name)) {
    for (const auto pod : cluster.pods_of(shape)) {
      if (!cluster.pod(pod).holds_node()) continue;
      for (const auto& share : held_by(cluster, pod)) allowance.spend(share.memory, share.cores);
    }
  }
  return allowance;
}

std::string unit_slip(const Request& request) {
  const auto& written = request.written(k_memory);
  const auto amount = quantity_of(written).value();
  if (amount < 1'000'000) return {};
  return fmt::format("{} counts MiB, so {} means {} MiB; write {}", k_memory, written.text(), amount,
                     std::max<std::int64_t>(amount / k_mebibyte, 1));
}

}  // namespace podfit::hami

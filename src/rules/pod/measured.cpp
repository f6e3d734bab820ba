#include "rules/pod/measured.hpp"

#include <algorithm>

#include "rules/pod/containers.hpp"
#include "usage/families.hpp"

namespace podfit::rules::containers {
namespace {

struct MeasuredFamilies : usage::Families {
  explicit MeasuredFamilies(const Surroundings& around) : Families(around.cluster, *around.measured) {}
};

/// The container as a live pod has it; nothing if no pod of that shape is kept as text.
Value live_container(const Cluster& cluster, PodId pod, std::string_view name) {
  const auto home = cluster.shape_of(pod).namespace_name.text();
  for (const auto each : {pod, cluster.pods_of(cluster.pod(pod).shape).front()}) {
    for (const auto& container : all_containers(cluster.objects().find("Pod", home, cluster.pod(each).name)["spec"])) {
      if (container["name"].text() == name) return container;
    }
  }
  return {};
}

}  // namespace

usage::ContainerUse measured_use(const Subject& subject, const WrittenContainer& container) {
  usage::ContainerUse worst;
  if (subject.around.measured == nullptr) return worst;
  const auto& pod = subject.pod();
  const auto family = usage::family_of(PodShape::decode(pod, nullptr), pod["metadata"]["name"].text());
  const auto& cluster = subject.around.cluster;
  const auto raises = [&](PodId live, const std::string& resource) {
    if (const auto old = live_container(cluster, live, container.name)) {
      const auto limit = amount_in(old, "limits", resource);
      return limit > 0 && limit < amount_in(container.admitted, "limits", resource);
    }
    auto old = cluster.spec_of(live).limits;
    return !old[resource].is_zero() && old[resource] < pod_limits(pod["spec"])[resource];
  };
  std::set<ShapeId> compared;
  bool raises_memory = false;
  bool raises_cpu = false;
  for (const auto& [name, use, live] : subject.around.shared<MeasuredFamilies>().of(family)) {
    const auto found = use->containers.find(container.name);
    if (found == use->containers.end()) continue;
    const auto& [memory, cpu, throttled, kills] = found->second;
    worst.peak_memory = std::max(worst.peak_memory, memory);
    worst.peak_cpu = std::max(worst.peak_cpu, cpu);
    worst.throttled_share = std::max(worst.throttled_share, throttled);
    if (kills) worst.oom_kills = worst.oom_kills.value_or(0) + *kills;
    if (!live || !compared.insert(cluster.pod(*live).shape).second) continue;
    raises_memory = raises_memory || raises(*live, "memory");
    raises_cpu = raises_cpu || raises(*live, "cpu");
  }
  if (raises_memory) worst.oom_kills.reset();
  if (raises_cpu) worst.throttled_share.reset();
  return worst;
}

}  // namespace podfit::rules::containers

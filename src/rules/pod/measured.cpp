#include "rules/pod/measured.hpp"

#include <algorithm>

#include "usage/families.hpp"

namespace podfit::rules::containers {
namespace {

struct MeasuredFamilies : usage::Families {
  explicit MeasuredFamilies(const Surroundings& around) : Families(around.cluster, *around.measured) {}
};

}  // namespace

usage::ContainerUse measured_use(const Subject& subject, const WrittenContainer& container) {
  usage::ContainerUse worst;
  if (subject.around.measured == nullptr) return worst;
  const auto& pod = subject.pod();
  const auto family = usage::family_of(PodShape::decode(pod, nullptr), pod["metadata"]["name"].text());
  auto limits = pod_limits(pod["spec"]);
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
    if (!live) continue;
    auto old = subject.around.cluster.spec_of(*live).limits;
    raises_memory = raises_memory || (!old["memory"].is_zero() && old["memory"] < limits["memory"]);
    raises_cpu = raises_cpu || (!old["cpu"].is_zero() && old["cpu"] < limits["cpu"]);
  }
  if (raises_memory) worst.oom_kills.reset();
  if (raises_cpu) worst.throttled_share.reset();
  return worst;
}

}  // namespace podfit::rules::containers

#include "usage/families.hpp"

#include <algorithm>

namespace podfit::usage {
namespace {

constexpr std::size_t k_suffix_size = 5;

std::string_view without_last_part(std::string_view name) { return name.substr(0, name.rfind('-')); }
std::string_view last_part(std::string_view name) {
  return name.substr(std::min(name.size(), without_last_part(name).size() + 1));
}

bool is_all_digits(std::string_view part) {
  return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Kubernetes leaves vowels out of the names that it makes, so that they spell no word.
bool seems_generated(std::string_view part) {
  return part.size() >= k_suffix_size && part.size() <= 2 * k_suffix_size &&
         part.find_first_of("aeiou") == std::string_view::npos;
}

Family family_by_name(const PodName& pod, const std::set<Family>& known) {
  if (known.contains(pod)) return pod;
  const auto owner = without_last_part(pod.name);
  const auto suffix = last_part(pod.name);
  const bool is_ordinal = is_all_digits(suffix);
  if (Family direct{pod.namespace_name, std::string(owner)};
      (is_ordinal || seems_generated(suffix)) && known.contains(direct))
    return direct;
  if (Family above{pod.namespace_name, std::string(without_last_part(owner))};
      suffix.size() == k_suffix_size && seems_generated(last_part(owner)) &&
      (seems_generated(suffix) || known.contains(above)))
    return above;
  return pod;
}

}  // namespace

Family family_of(const PodShape& shape, std::string_view pod_name) {
  auto stem = shape.owner_name.empty() ? pod_name : shape.owner_name.text();
  for (const auto* label : {"pod-template-hash", "rollouts-pod-template-hash"}) {
    const auto* hash = shape.labels.find(Symbol(label));
    if (shape.owner_kind == "ReplicaSet" && hash != nullptr && *hash == last_part(stem)) stem = without_last_part(stem);
  }
  // A CronJob names each Job after its time, in minutes since 1970. A date, as in 20250301, is less than that.
  // A simulated run has zeros.
  constexpr std::size_t k_minute_digits = 8;
  if (const auto time = last_part(stem); shape.owner_kind == "Job" && time.size() == k_minute_digits &&
                                         is_all_digits(time) && (time >= "21" || time == "00000000"))
    stem = without_last_part(stem);
  return {shape.namespace_name.str(), std::string(stem)};
}

Families::Families(const Cluster& cluster, const Observations& observations) {
  std::set<Family> known;
  std::map<PodName, PodId> live;
  for (ShapeId shape = 0; shape < cluster.shape_count() && !observations.pods.empty(); ++shape) {
    const auto& its = cluster.shape(shape);
    for (const auto id : cluster.pods_of(shape)) {
      const auto& pod = cluster.pod(id);
      if (id == cluster.pods_of(shape).front() || its.owner_name.empty()) known.insert(family_of(its, pod.name));
      PodName name{its.namespace_name.str(), pod.name};
      if (pod.created < k_simulated_epoch && observations.pods.contains(name)) live.emplace(std::move(name), id);
    }
  }
  for (const auto& [name, use] : observations.pods) {
    if (const auto* id = find_in(live, name)) {
      m_members[family_of(cluster.shape_of(*id), name.name)].push_back({&name, &use, *id});
    } else {
      m_members[family_by_name(name, known)].push_back({&name, &use});
    }
  }
}

std::span<const Families::Member> Families::of(const Family& family) const {
  const auto* members = find_in(m_members, family);
  return members != nullptr ? *members : std::span<const Member>();
}

}  // namespace podfit::usage

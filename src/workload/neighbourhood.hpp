#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/cluster.hpp"

namespace podfit {

inline constexpr std::string_view k_rollout_kind = "Rollout.argoproj.io";
/// The `maxReplicaCount` of a ScaledObject that states none.
inline constexpr std::int64_t k_keda_maximum = 100;

/// A kind and a name, within one namespace.
using KindAndName = std::pair<std::string, std::string>;

/// The workload that pods belong to: for those of a ReplicaSet, its Deployment or Rollout. Empty for a bare pod.
KindAndName workload_of(const PodShape& shape);

/// Of a Service, a PodDisruptionBudget or a NetworkPolicy.
Selector selector_of(const Value& object);

/// Objects, by the pods that they select.
class SelectorIndex {
 public:
  explicit SelectorIndex(std::vector<Value> objects);
  /// In the order that they were given.
  std::vector<Value> selecting(const Labels& labels) const;

 private:
  std::vector<Value> m_objects;
  std::vector<Selector> m_selectors;
  /// Each is filed under the rarest label that it demands, or under the empty label if it demands none.
  std::map<Labels::Entry, std::vector<std::size_t>> m_by_label;
};

/// Pods with the same labels: those of a template, or some that exist.
struct PodGroup {
  Labels labels;
  KindAndName workload;
  Value template_owner = {};  ///< Only for a template.
  std::int64_t pods = 0;      ///< Only for those that exist.
};

/// Who selects or scales whom in one namespace.
class Neighbourhood {
 public:
  Neighbourhood(const Cluster& cluster, std::string_view namespace_name);

  SelectorIndex budgets;
  SelectorIndex services;

  std::vector<const PodGroup*> selected_by(const Selector& selector) const;
  /// Those that are neither finished nor terminating.
  std::span<const PodId> pods_of(const KindAndName& workload) const;
  /// Its HorizontalPodAutoscaler or KEDA ScaledObject; missing if it has none.
  Value autoscaler_of(const KindAndName& workload) const;
  /// Its autoscaler's minimum, or else its replicas.
  std::int64_t fewest_replicas(const Value& workload) const;
  /// Its autoscaler's maximum; 0 if it has no autoscaler, or one that would not wake it.
  std::int64_t most_replicas(const Value& workload) const;

 private:
  std::vector<PodGroup> m_groups;
  std::map<Labels::Entry, std::vector<std::size_t>> m_groups_by_label;
  std::map<KindAndName, std::vector<PodId>> m_pods;
  std::map<KindAndName, Value> m_autoscalers;
};

KindAndName kind_and_name(const Value& object);
/// Whether it is a kind that keeps `spec.replicas` pods running.
bool is_replicated(std::string_view kind);

/// A PodDisruptionBudget that lets a replicated workload's pods go one at a time.
Value budget_for(const Value& workload, std::string_view name);

}  // namespace podfit

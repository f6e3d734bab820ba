#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/cluster.hpp"
#include "scheduler/diagnosis.hpp"
#include "scheduler/memo.hpp"
#include "scheduler/profile.hpp"

namespace podfit::scheduler {

inline constexpr std::int64_t k_max_score = 100;

/// The pod to place. A plugin is made for one pod, and then serves every pod of its shape that has no claims.
struct Context {
  const Cluster& cluster;
  const Profile& profile;
  const Pod& pod;
  const PodShape& shape;
  const PodSpec& spec;
  Memo& memo;

  const Nodes& nodes() const { return cluster.nodes(); }
  /// Null if the pod's claim number `index` does not exist.
  const Claim* claim(std::size_t index) const {
    return find_in(cluster.storage().claims, {shape.namespace_name, pod.claims[index]});
  }
};

/// A plugin keeps what it derives from other pods up to date by being told of each move.
class Plugin {
 public:
  virtual ~Plugin() = default;
  virtual void observe(const PodMove& /*move*/) {}
};

/// One bit for each reason that a filter can give.
using Reasons = std::uint64_t;

class Filter : public Plugin {
 public:
  /// A move that the cluster does not show. A filter that does not tell these apart reads other pods' places only when
  /// it is made.
  virtual void suppose(const PodMove& move) { observe(move); }
  /// Zero if the node passes.
  virtual Reasons check(NodeId node) const = 0;
  /// Takes the nodes that do not pass out of `nodes`. No move is supposed meanwhile.
  virtual void narrow(NodeSet& nodes) const;
  /// Upstream's words for the reason with this bit number.
  virtual std::string reason(int bit) const = 0;
  virtual bool preemption_may_cure(Reasons /*reasons*/) const { return false; }
  /// An extender comes after every plugin, and has no say in the choice of victims.
  virtual bool is_extender() const { return false; }
  /// For a node that passes: the GPUs that it gives the pod there, as `Pod::cards`.
  virtual Symbol cards_on(NodeId /*node*/) const { return {}; }

  /// For a node that does not pass: all that is wrong with it.
  virtual std::vector<Cause> explain(NodeId node) const = 0;
  /// Equal for failing nodes that one explanation serves.
  virtual std::uint64_t signature(NodeId node) const { return check(node); }
  /// How far a failing node is from passing: 1 for each thing that it lacks wholly.
  virtual double distance(NodeId /*node*/) const { return 1; }
};

/// A filter with one reason, whose answer does not depend on other pods.
class FixedFilter : public Filter {
 public:
  FixedFilter(NodeSet passing, const char* reason) : m_passing(std::move(passing)), m_reason(reason) {}
  Reasons check(NodeId node) const override { return m_passing.contains(node) ? 0 : 1; }
  void narrow(NodeSet& nodes) const override { nodes &= m_passing; }
  std::string reason(int /*bit*/) const override { return m_reason; }

 private:
  NodeSet m_passing;
  const char* m_reason;
};

class Scorer : public Plugin {
 public:
  /// Adds each feasible node's score, normalised to 0..100, times `weight`.
  virtual void add_to(Ranking& ranking, Points weight) = 0;
};

/// A scorer that goes through the feasible nodes one by one.
class ListScorer : public Scorer {
 public:
  void add_to(Ranking& ranking, Points weight) override;

 private:
  /// Writes each node's normalised score to the same place in `scores`.
  virtual void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) = 0;

  std::vector<NodeId> m_listed;
  std::vector<std::int64_t> m_listed_scores;
};

/// Only a pod that the API server would refuse can score outside 0..100.
inline Points points_of(std::int64_t score, Points weight) {
  return static_cast<Points>(std::clamp<std::int64_t>(score, 0, k_max_score)) * weight;
}

/// Scales `scores` so that the highest is 100. They stay 0 if all are.
void scale_to_max(std::span<std::int64_t> scores);

/// Tells `plugin` of each pod of this shape that is on a node, as if it had just arrived.
void observe_bound_pods(Plugin& plugin, const Cluster& cluster, ShapeId shape);

/// Why no node can take the pod, found before any is looked at.
struct Rejection {
  std::string message;  ///< Upstream's words.
  Cause cause;
};

/// A factory returns null where upstream's plugin would skip the pod.
struct PluginEntry {
  std::string_view name;
  std::optional<Rejection> (*pre_filter)(const Context&) = nullptr;
  std::unique_ptr<Filter> (*filter)(const Context&) = nullptr;
  std::unique_ptr<Scorer> (*scorer)(const Context&) = nullptr;
  std::int64_t weight = 1;
};

/// The default plugins, in upstream's order.
std::span<const PluginEntry> plugin_table();
const PluginEntry* find_plugin(std::string_view name);

std::unique_ptr<Filter> node_unschedulable_filter(const Context& context);
std::unique_ptr<Filter> taint_toleration_filter(const Context& context);
std::unique_ptr<Scorer> taint_toleration_scorer(const Context& context);
std::optional<Rejection> node_affinity_pre_filter(const Context& context);
std::unique_ptr<Filter> node_affinity_filter(const Context& context);
std::unique_ptr<Scorer> node_affinity_scorer(const Context& context);
std::unique_ptr<Filter> node_ports_filter(const Context& context);
std::unique_ptr<Filter> node_resources_fit_filter(const Context& context);
std::unique_ptr<Scorer> node_resources_fit_scorer(const Context& context);
std::unique_ptr<Scorer> balanced_allocation_scorer(const Context& context);
std::optional<Rejection> volume_restrictions_pre_filter(const Context& context);
std::unique_ptr<Filter> volume_restrictions_filter(const Context& context);
std::unique_ptr<Filter> node_volume_limits_filter(const Context& context);
std::optional<Rejection> volume_binding_pre_filter(const Context& context);
std::unique_ptr<Filter> volume_binding_filter(const Context& context);
std::optional<Rejection> volume_zone_pre_filter(const Context& context);
std::unique_ptr<Filter> volume_zone_filter(const Context& context);
std::unique_ptr<Filter> pod_topology_spread_filter(const Context& context);
std::unique_ptr<Scorer> pod_topology_spread_scorer(const Context& context);
std::unique_ptr<Filter> inter_pod_affinity_filter(const Context& context);
std::unique_ptr<Scorer> inter_pod_affinity_scorer(const Context& context);
std::unique_ptr<Scorer> image_locality_scorer(const Context& context);

/// The nodes that pass the pod's own `nodeSelector` and required node affinity.
NodeSet nodes_selected_by_pod(const Context& context);
/// The only nodes that the pod's affinity allows by name, if every term names some. No others are filtered at all.
std::optional<std::vector<Symbol>> nodes_named_by(const PodSpec& spec);
/// The rejection for a pod whose claim number `index` does not exist.
Rejection missing_claim(const Context& context, std::size_t index);

}  // namespace podfit::scheduler

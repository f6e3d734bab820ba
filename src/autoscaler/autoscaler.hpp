#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "admission/admission.hpp"
#include "scheduler/profile.hpp"

namespace podfit::autoscaler {

/// What an autoscaler goes by. It may fork the cluster, and leaves it as it was.
struct Context {
  Cluster& cluster;
  const SchedulerConfig& scheduler;
  const EnabledPlugins& plugins;
  const Value& node_groups;  ///< The `clusterAutoscaler` section of the settings; missing if there is none.
};

/// A node to add.
struct PlannedNode {
  Node node;         ///< With a name that no node has, its hostname and pool labels, and `added_by` set.
  std::string type;  ///< Its instance type; empty if it has none.
  std::vector<PodShape> daemon_pods = {};
};

/// Why a pod gets no node from an autoscaler.
struct Answer {
  bool is_unknown = false;  ///< It might, and the nodes that it could add are not known.
  std::string autoscaler = {};
  std::string message = {};             ///< The autoscaler's own sentence, or what is not known.
  std::vector<Detail::Row> pools = {};  ///< Why each pool does not grow.
  std::string help = {};
};

struct Round {
  std::vector<PlannedNode> nodes = {};
  std::map<PodId, std::shared_ptr<const Answer>> unhelped =
      {};  ///< A pod that it passes over in silence is in neither.
};

/// How far a pool may grow, in the scheduler's units. A resource that is not listed has no limit.
struct Ceiling {
  std::vector<Amount> amounts = {};
};

/// It keeps no state: what it has added is in the cluster, so that it works in any fork.
class Autoscaler {
 public:
  virtual ~Autoscaler() = default;

  /// Nodes for as many of the pods as it would help. They are unschedulable, and come in the queue's order.
  virtual Round provision(const Context& context, std::span<const PodId> pods) const = 0;
  /// Nothing if the pool is not its own, or if it can add no node to it.
  virtual std::optional<Ceiling> ceiling_of(const Context& context, Symbol pool) const = 0;
};

/// Each is null if the cluster does not run it.
std::unique_ptr<Autoscaler> karpenter(const Context& context);
std::unique_ptr<Autoscaler> cluster_autoscaler(const Context& context);
/// For nodes that a provider makes unseen, such as Fargate's. Its answers are all unknown.
std::unique_ptr<Autoscaler> serverless(const Context& context);

/// Those that the cluster runs, in the order in which they are asked.
std::vector<std::unique_ptr<Autoscaler>> find_autoscalers(const Context& context);

/// No autoscaler adds a node to the zone from then on. It is kept in the cluster, so that a fork undoes it.
void lose_zone(Cluster& cluster, std::string_view zone);
bool is_lost(const Cluster& cluster, Symbol zone);

/// The ceiling that any of them gives the pool.
std::optional<Ceiling> ceiling_of(const Context& context, Symbol pool);

}  // namespace podfit::autoscaler

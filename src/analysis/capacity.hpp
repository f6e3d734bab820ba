#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/check.hpp"

namespace podfit {

/// One resource of a node or of a group of nodes, in the scheduler's unit.
struct Figure {
  Symbol resource;
  std::int64_t allocatable = 0;
  std::int64_t requested = 0;
  std::int64_t limits = 0;
  std::int64_t free = 0;                  ///< On nodes that take pods.
  std::int64_t stranded = 0;              ///< The part of `free` on nodes that have run out of something else.
  std::optional<std::int64_t> used = {};  ///< On the nodes that were measured.
  std::int64_t measured_allocatable = 0;  ///< Of those same nodes.
};

/// A node, or the sum of several.
struct Room {
  Symbol name;  ///< Empty for the nodes that have no pool, or no zone.
  std::int64_t nodes = 0;
  std::int64_t closed_nodes = 0;  ///< Cordoned or not ready.
  std::int64_t measured_nodes = 0;
  std::vector<Figure> figures = {};  ///< CPU, memory and pods, and then the rest by name. All rooms have the same.
  std::optional<std::vector<Amount>> ceiling = {};  ///< Of a pool that can grow. What is not listed has no limit.
};

struct NodeRoom {
  Room room;
  Symbol pool;
  Symbol zone;
  bool is_cordoned = false;
  bool is_ready = true;
  std::vector<std::string> taints = {};  ///< Those that a pod must tolerate.
  Symbol exhausted = {};                 ///< What it has run out of, if that strands the rest.
};

/// The node with the most of one resource for a single pod.
struct LargestPod {
  Symbol resource;
  std::size_t node = 0;  ///< Its place among the report's.
};

struct QuotaRoom {
  std::string namespace_name;
  std::string name;
  std::string resource;
  Quantity hard;
  Quantity used;

  Quantity left() const { return used < hard ? hard - used : Quantity(); }
};

/// How many more pods of one workload fit.
struct Fit {
  ObjectName workload;
  std::optional<std::int64_t> count = {};  ///< Nothing if it is not known.
  std::int64_t live = 0;                   ///< Its pods that have a node already.
  std::int64_t room_on_nodes = 0;          ///< What `count` would be with no quota.
  bool is_truncated = false;               ///< The count stopped at the most pods that a cluster holds.
  std::vector<Amount> requests = {};
  std::map<Symbol, std::int64_t> pools = {};
  std::map<Symbol, std::int64_t> zones = {};
  std::map<Symbol, std::int64_t> nodes = {};
  std::vector<Refusal> refusals = {};  ///< Of the next pod.
  bool is_quota_bound = false;
  Diagnosis diagnosis = {};      ///< Of the first pod that finds no node.
  std::string growth = {};       ///< What an autoscaler would do about that pod.
  std::string noun = "replica";  ///< What is counted.
};

/// It has either `fits` or all the rest.
struct CapacityReport {
  std::vector<Fit> fits;

  Room total;
  std::vector<Room> pools;
  std::vector<Room> zones;
  std::vector<NodeRoom> nodes;  ///< In the order of their names.
  std::vector<LargestPod> largest;
  std::vector<QuotaRoom> quotas;
  std::int64_t pending_pods = 0;
  std::map<Symbol, std::int64_t> pending_requests;
};

/// What one node was measured to use, in the scheduler's units.
struct NodeUse {
  std::optional<std::int64_t> cpu;
  std::optional<std::int64_t> memory;
};
using MeasuredUse = std::map<Symbol, NodeUse>;

/// The nodes to report on: all if it names none, and otherwise those that any name selects.
struct NodeChoice {
  std::vector<std::string> nodes;
  std::vector<std::string> zones;
  std::vector<std::string> pools;
};

struct SimulationSettings;

/// From the cluster's NodeMetrics.
MeasuredUse measured_use(const Cluster& cluster);

/// Fails if free room cannot be told from the cluster as it was read, and notes a doubt that is less than that.
Result<> require_nodes_and_pods(const Cluster& cluster, CheckResult& result);

/// How full the cluster is.
Result<CheckResult> survey_capacity(Cluster& cluster, const SimulationSettings& settings, const MeasuredUse& use,
                                    const NodeChoice& choice);

/// How many more pods fit of each workload among `objects`, each alone. The other objects are applied first.
Result<CheckResult> how_many_fit(Cluster& cluster, const SimulationSettings& settings, std::span<const Value> objects);

}  // namespace podfit

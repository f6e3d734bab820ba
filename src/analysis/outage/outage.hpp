#pragma once

#include <string>
#include <vector>

#include "analysis/check.hpp"
#include "base/result.hpp"
#include "simulation/disruption.hpp"

namespace podfit {
namespace outage {

enum class Mode { Failure, Deletion, Drain, Upgrade };

/// What `podfit outage` is asked about. With no names, it is each node and each zone.
struct Request {
  Mode mode = Mode::Failure;
  std::vector<std::string> nodes = {};
  std::vector<std::string> zones = {};
  std::vector<std::string> pools = {};
  std::size_t surge = 1;
};

/// Nodes that go away together.
struct Scenario {
  std::string name;  ///< "node n1", "zone a and pool gpu".
  std::vector<NodeId> nodes = {};
  std::vector<std::string> zones = {};  ///< Those that go as a whole, so that no new node starts in them.
};

/// What a scenario does to one workload.
struct Harm {
  enum class Fate {
    Pending,    ///< A replacement finds no node.
    Rejected,   ///< A replacement is refused.
    Waits,      ///< Its controller makes none while the old pod is there, or another is not ready.
    Tolerates,  ///< The pod is never evicted.
    Lost,       ///< It has no controller.
    JobFails,
    Unknown,
    Recovers,
  };

  ObjectName workload;
  Fate fate = Fate::Recovers;
  std::int64_t before = 0;   ///< Its pods that had a node.
  std::int64_t missing = 0;  ///< How many fewer have one in the end.
  bool has_downtime = false;
  bool uses_new_nodes = false;

  bool is_unrecoverable() const { return fate < Fate::Unknown; }
};

/// One budget, pod or node that keeps a drain from ending.
struct Obstacle {
  ObjectName object;
  std::vector<DrainBlock> blocks = {};
  std::vector<std::string> pods = {};  ///< `namespace/name`, for each of the blocks that has one.
};

struct Played {
  Scenario scenario;
  std::vector<std::string> node_names = {};
  std::int64_t displaced = 0;  ///< The pods that were on its nodes, but for those that belong to a node.
  std::vector<Harm> harms = {};
  std::vector<Obstacle> obstacles = {};
  bool is_unknown = false;

  std::int64_t missing() const;
  std::int64_t downtimes() const;
  bool is_harmless() const { return missing() == 0 && obstacles.empty() && downtimes() == 0 && !is_unknown; }
};

/// An error for a name that matches no node.
Result<std::vector<Scenario>> find_scenarios(const Cluster& cluster, const Request& request);

}  // namespace outage

struct OutageReport {
  outage::Mode mode = outage::Mode::Failure;
  std::vector<outage::Played> scenarios = {};  ///< The most harmful first.
};

}  // namespace podfit

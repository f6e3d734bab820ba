#pragma once

#include <map>

#include "analysis/check.hpp"
#include "analysis/gpu/concerns.hpp"
#include "base/result.hpp"

namespace podfit::gpu {

/// The nodes of one pool that share their cards in one way.
struct Pool {
  std::string name;  ///< Empty for the nodes that have no pool.
  Scheme scheme;
  Enforcement enforcement;
  std::vector<std::size_t> nodes = {};  ///< Places among the survey's.
};

/// A workload that has pods on a card.
struct Exposure {
  ObjectName workload;
  std::int64_t here = 0;
  std::int64_t everywhere = 0;  ///< Its pods that have a GPU, on any node.
  bool is_service = false;

  bool loses_service() const { return is_service && here == everywhere; }
};

struct Survey {
  std::vector<NodeLedger> nodes;
  std::vector<Pool> pools = {};
  Limits limits = {};
  std::map<std::string, std::int64_t> replicas = {};  ///< By `ObjectName::str`, on the nodes that are left out too.

  /// Who fails with a card, in the order of its tenants.
  std::vector<Exposure> blast_radius(const NodeLedger& node, const Card& card) const;
};

/// The nodes to report on: all if it names none. With a namespace, only those on which it has a tenant.
struct Choice {
  std::vector<std::string> nodes = {};
  std::vector<std::string> pools = {};
  std::string namespace_name = {};
};

/// The ledgers of the cluster as it is, and all that they show to be wrong.
Result<CheckResult> survey_gpus(const Cluster& cluster, const Limits& limits, const Choice& choice);

}  // namespace podfit::gpu

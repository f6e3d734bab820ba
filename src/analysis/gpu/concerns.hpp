#pragma once

#include "analysis/gpu/ledger.hpp"

namespace podfit::gpu {

/// What a shared card may carry.
struct Limits {
  double percent = 100;  ///< Of its memory.
  double tenants = 0;
};

/// One thing that is wrong on one node. Those with one cause become one finding.
struct Concern {
  enum class Kind {
    LargerThanCard,
    ExceedsCard,
    VllmExceedsCard,
    MayExceedCard,
    VllmMayExceedCard,
    NotEnforced,
    Undeclared,
    Headroom,
    Density,
    ServingWithTraining,
    SeveralSlots,
    NoPriorityOrder,
    Unevaluated,
  };

  Kind kind;
  Severity severity;
  const NodeLedger* node;
  std::string fact;                         ///< It names the node, unless it is so of the whole pool.
  std::vector<std::size_t> tenants = {};    ///< Those that have a part in it.
  std::optional<std::size_t> culprit = {};  ///< The one to change first; none if it is the pool's matter.
  Detail evidence = {};
  std::int64_t excess = 0;  ///< How bad it is, in a measure of its kind's own.
};

/// They point to `node`.
std::vector<Concern> concerns_of(const NodeLedger& node, const Cluster& cluster, const Limits& limits);

/// Whether it runs to completion, as training does.
bool is_batch(const Tenant& tenant);
/// Whether it is kept running to answer requests.
bool is_serving(const Tenant& tenant);

}  // namespace podfit::gpu

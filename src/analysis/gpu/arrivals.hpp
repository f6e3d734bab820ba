#pragma once

#include <map>

#include "analysis/check.hpp"
#include "analysis/gpu/concerns.hpp"

namespace podfit::gpu {

/// The nodes on which a change puts a pod that has a GPU, and what is wrong on them.
class Arrivals {
 public:
  /// `findings` needs `ForFindings`, which reads every node once one has an error.
  enum class Reach { TouchedNodes, ForFindings };

  /// `cluster` is as the change left it, and had `earlier_pods` before.
  Arrivals(const Cluster& cluster, std::size_t earlier_pods, std::span<const ObjectOutcome> outcomes,
           const Limits& limits, Reach reach = Reach::ForFindings);
  Arrivals(const Arrivals&) = delete;
  Arrivals& operator=(const Arrivals&) = delete;

  /// A pod of this object of the change that the cards cannot hold; null if there is none.
  const Tenant* overfilling(std::size_t slot) const;

  /// One for each cause that the change has a part in. `before` is the cluster without the change.
  std::vector<Finding> findings(const Cluster& before, std::span<const ObjectOutcome> outcomes) const;

 private:
  /// A concern, and the one of its tenants that the change answers for.
  struct Charge {
    const Concern* concern;
    const Tenant* tenant;
    std::size_t slot;
  };

  bool was_so_before(const std::vector<Concern>& earlier, std::span<const Charge> charges) const;

  Limits m_limits;
  std::vector<NodeLedger> m_nodes;
  std::vector<Concern> m_concerns;
  std::vector<Charge> m_charges;
};

}  // namespace podfit::gpu

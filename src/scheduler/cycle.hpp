#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {

/// A profile's plugins, made for one shape of pod.
class Cycle {
 public:
  struct NamedFilter {
    std::string_view name;
    std::unique_ptr<Filter> filter;
  };
  /// The first filter that a node fails.
  struct Failure {
    const Filter* filter = nullptr;
    Reasons reasons = 0;
    explicit operator bool() const { return filter != nullptr; }
  };

  Cycle(const Cluster& cluster, const Profile& profile, PodId pod, Memo& memo);

  /// Whether it can be used again, for any pod of the same shape.
  bool is_reusable() const;
  /// Catches up with the cluster's moves, and turns to `pod`.
  void resume(PodId pod);

  const Context& context() const { return m_context; }
  PodId pod_id() const { return m_pod; }
  const Pod& pod() const { return m_context.cluster.pod(m_pod); }
  bool is_gated() const { return m_context.profile.honors_gates && !m_context.spec.gates.empty(); }
  const std::optional<Rejection>& rejection() const { return m_rejection; }
  const std::vector<NamedFilter>& filters() const { return m_filters; }
  /// The nodes that are filtered at all: those that the pod's affinity names, or else every one.
  NodeSet candidates() const;

  /// Pods of no lower priority that are nominated to the node count as if they were there, and as if they were not.
  Failure first_failure(NodeId node);
  /// It lasts until the next call for any cycle of this scheduler.
  const Ranking& rank();
  /// What becomes of `Pod::cards` on a feasible node.
  Symbol cards_on(NodeId node) const { return m_filters.empty() ? Symbol() : m_filters.back().filter->cards_on(node); }

  /// Lets the filters suppose a move. It must be taken back before the cycle is resumed.
  void suppose(const PodMove& move);
  /// Supposes that the nominated pods which `first_failure` counts arrive (+1) or leave (-1). False if there are none.
  bool suppose_nominated(NodeId node, int delta);

 private:
  Failure run_filters(NodeId node) const;
  NodeSet find_feasible();

  Context m_context;
  PodId m_pod;
  std::size_t m_seen_moves;
  std::optional<Rejection> m_rejection;
  std::optional<std::vector<Symbol>> m_named_nodes;
  std::vector<NamedFilter> m_filters;
  /// Made when first needed, since many shapes never reach scoring.
  std::optional<std::vector<std::pair<std::unique_ptr<Scorer>, Points>>> m_scorers;
};

}  // namespace podfit::scheduler

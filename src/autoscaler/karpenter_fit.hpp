#pragma once

#include <map>
#include <string>
#include <vector>

#include "autoscaler/daemon_pods.hpp"
#include "autoscaler/node_pools.hpp"

namespace podfit::autoscaler {

/// The DaemonSet pods of a new node.
struct Overhead {
  std::vector<PodShape> pods;
  ResourceList requests;
  std::vector<Amount> amounts;
};

/// Works out the overhead once for all the nodes of a pool that no DaemonSet tells apart.
class Overheads {
 public:
  explicit Overheads(const Context& context);
  /// `shape` may be null. The result lasts as long as this does.
  const Overhead& of(const NodePool& pool, const Labels& labels, const NodeShape* shape);

 private:
  DaemonPods m_daemons;
  std::vector<Symbol> m_selected_keys;
  std::map<std::vector<Symbol>, Overhead> m_known;
};

/// A shape that a node could still have.
struct Option {
  const NodeShape* shape;
  const Overhead* overhead;

  bool holds(const std::vector<Amount>& requests) const;
  bool is_offered_in(const Labels& zone) const;
  bool is_within(const std::vector<Amount>& remaining) const;
};

/// Why a pool gets no node for a pod.
struct PoolRefusal {
  std::string message;  ///< Karpenter's own words; or, if it is unknown, what is not known.
  std::string summary;  ///< The same for a person.
  bool is_unknown = false;
};

/// What one pool can do for the pods that have the same spec, leaving other pods aside.
class PoolFit {
 public:
  PoolFit(const Cluster& cluster, const NodePool& pool, const NodeShapes& shapes, const PodSpec& spec,
          const Requirements& wanted, Overheads& overheads);

  /// The pool's and the pod's together.
  const Requirements& requirements() const { return m_requirements; }
  /// The zones that they allow.
  const std::vector<const Labels*>& zones() const { return m_zones; }
  /// The shapes that take such a pod and stay within what remains of the limits, the best first.
  std::vector<Option> options() const;
  /// For when there are no options.
  PoolRefusal refusal() const;

 private:
  bool may_have_other_shapes() const;
  PoolRefusal beyond_any_shape() const;
  PoolRefusal over_limit() const;
  std::string totals() const;
  std::string largest() const;

  const Cluster& m_cluster;
  const NodePool& m_pool;
  const NodeShapes& m_shapes;
  const PodSpec& m_spec;
  Requirements m_requirements;
  PoolRefusal m_mismatch;
  std::vector<const Labels*> m_zones;
  const Overhead* m_overhead = nullptr;
  std::vector<Option> m_of_pool;  ///< Those that the pool's own requirements allow.
  std::vector<Option> m_suitable;
  bool m_is_doubtful = false;
};

/// The first taint that keeps such a pod off the pool's nodes; null if there is none.
const Taint* untolerated_taint(const NodePool& pool, const PodSpec& spec);
/// The first label of which the options have fewer values than its `minValues`; empty if there is none.
Symbol lacking_min_values(const Requirements& requirements, const std::vector<Option>& options);
/// The labels that a node gets from its requirements and its zone.
Labels labels_for(const Requirements& requirements, const Labels& zone);
/// With no name yet. `shape` may be null.
Node node_for(const NodePool& pool, Labels labels, const NodeShape* shape);

}  // namespace podfit::autoscaler

#pragma once

#include <map>
#include <vector>

#include "analysis/gpu/ledger.hpp"
#include "workload/makers.hpp"

namespace podfit::gpu {

/// Makes the tenants of pods, and works out once for each shape what its pods have in common.
class Tenants {
 public:
  explicit Tenants(const Cluster& cluster) : m_cluster(cluster), m_makers(cluster) {}

  /// The pods on a node that may use a GPU, by namespace and name.
  std::vector<PodId> candidates(NodeId node) const;
  /// With all that does not depend on the scheme.
  Tenant of(PodId pod);

 private:
  ObjectName workload_of(const PodShape& shape);

  const Cluster& m_cluster;
  Makers m_makers;
  std::map<ShapeId, Tenant> m_by_shape;
};

/// What a container asks of an extended resource; 0 if nothing.
std::int64_t amount_asked(const Value& container, std::string_view resource);

/// The containers and sidecars that ask for either resource. If there are none, the init container that asks for most,
/// since the pod holds that for as long as it lives.
std::vector<Value> containers_asking(const Value& pod, std::string_view first, std::string_view second = {});

/// Records that a container declares `bytes` of a card. A tenant's largest declaration is the one that it shows.
void note_declaration(Tenant& tenant, std::int64_t bytes, const Value& container, std::string_view resource,
                      std::int64_t unit);

/// Adds `bytes` of the tenant at `place` to a card.
void seat(Card& card, std::size_t place, std::int64_t bytes);

/// For cards whose tenants are known.
Holds fit_of(std::span<const Card> cards);

}  // namespace podfit::gpu

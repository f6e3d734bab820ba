#pragma once

#include "model/cluster.hpp"
#include "usage/observations.hpp"

namespace podfit::usage {

/// What the pods of one workload share, whatever their revision: the namespace, and the start of their names.
using Family = PodName;

Family family_of(const PodShape& shape, std::string_view pod_name);

/// Measured pods by family. Most of a week's pods are gone, and only their names say whose they were.
class Families {
 public:
  struct Member {
    const PodName* name;
    const PodUse* use;
    std::optional<PodId> live = {};  ///< If the snapshot has it.
  };

  /// Both must outlive it.
  Families(const Cluster& cluster, const Observations& observations);

  std::span<const Member> of(const Family& family) const;
  const std::map<Family, std::vector<Member>>& all() const { return m_members; }

 private:
  std::map<Family, std::vector<Member>> m_members;
};

}  // namespace podfit::usage

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/gpu/scheme.hpp"
#include "analysis/gpu/tenants.hpp"

namespace podfit::gpu {

/// The GPUs that drivers of dynamic resource allocation publish, and the pods that claims give them to.
class DraDevices {
 public:
  explicit DraDevices(const Cluster& cluster);

  /// Nothing if no ResourceSlice gives the node a GPU.
  std::optional<Sharing> sharing_of(const Node& node) const;
  /// Fills in the cards and tenants of such a node.
  void enter(NodeLedger& ledger, Tenants& tenants) const;

 private:
  const Cluster& m_cluster;
  std::map<std::string, std::vector<Value>, std::less<>> m_slices;   ///< By node.
  std::map<std::string, std::vector<Value>, std::less<>> m_results;  ///< Of allocations, by `namespace/pod`.
};

}  // namespace podfit::gpu

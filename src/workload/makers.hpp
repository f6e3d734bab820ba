#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/cluster.hpp"

namespace podfit {

/// The live custom resources that have a controller, in one namespace or with none named, in all.
std::vector<Value> custom_workloads(const Cluster& cluster, std::string_view namespace_name = {});

/// The built-in workloads through which a live custom resource makes its pods, those that own the pods first.
std::vector<Value> workloads_under(const Cluster& cluster, const Value& resource);

/// Finds the custom resource behind pods and built-in workloads. It reads each namespace once, when first asked.
class Makers {
 public:
  explicit Makers(const Cluster& cluster) : m_cluster(cluster) {}

  /// The highest one that is modelled; missing if there is none.
  Value of(const PodShape& shape);
  Value of(const Value& workload);

 private:
  using Owned = std::map<std::pair<std::string, std::string>, Value>;
  Value find(std::string_view namespace_name, std::string_view kind, std::string_view name);

  const Cluster& m_cluster;
  std::map<std::string, Owned, std::less<>> m_namespaces;
};

}  // namespace podfit

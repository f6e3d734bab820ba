#include "cli/cluster_source.hpp"

#include "analysis/check.hpp"
#include "source/api/client.hpp"

namespace podfit::cli {

ClusterSource::ClusterSource() = default;
ClusterSource::~ClusterSource() = default;

Result<> ClusterSource::open(const Options& options, bool is_live) {
  if (is_live) return fail("name a snapshot with --cluster");
  m_paths = options.clusters;
  m_namespace = options.namespace_name;
  return {};
}

Result<> ClusterSource::load(const Wanted& wanted, Cluster& cluster) { return load_snapshot(m_paths, wanted, cluster); }

std::vector<Finding> coverage_findings(const Cluster& cluster, const Options& options) {
  std::vector<Finding> findings;
  if (auto note = partial_snapshot_note(cluster); note && !options.clusters.empty())
    findings.push_back(std::move(*note));
  return findings;
}

}  // namespace podfit::cli

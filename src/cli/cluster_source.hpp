#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "model/cluster.hpp"
#include "source/snapshot.hpp"

namespace podfit::api {
class Client;
}

namespace podfit::cli {

/// The cluster that the flags name: snapshot files, a live server, or none.
class ClusterSource {
 public:
  ClusterSource();
  ~ClusterSource();

  /// With `is_live` it reads the kubeconfig, and otherwise it takes `--cluster`.
  Result<> open(const Options& options, bool is_live);
  /// Null unless it is live.
  api::Client* client() const { return m_client.get(); }
  /// That of `-n`, or else of the kubeconfig's context; empty if there is none.
  const std::string& namespace_name() const { return m_namespace; }

  /// Fills an empty cluster.
  Result<> load(const Wanted& wanted, Cluster& cluster);
  /// What `load` found wrong with the files.
  const std::vector<Finding>& findings() const { return m_findings; }

 private:
  std::vector<Finding> m_findings;
  std::vector<std::string> m_paths;
  std::string m_namespace;
  std::unique_ptr<api::Client> m_client;
};

/// What the user must know of how the cluster was read: its gaps, its version and its age.
std::vector<Finding> coverage_findings(const Cluster& cluster, const Options& options);
/// Only its gaps and its version.
std::vector<Finding> coverage_findings(const Coverage& coverage);

/// For an account that was refused every request.
Error nothing_readable(std::string_view namespace_name);

}  // namespace podfit::cli

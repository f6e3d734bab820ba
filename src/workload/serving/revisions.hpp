#pragma once

#include "workload/custom/parts.hpp"
#include "workload/serving/knative_pod.hpp"

namespace podfit::serving {

/// What a Knative Service asks for, whether a user wrote it or KServe did.
struct RevisionRequest {
  std::string service;
  Value revision_template;  ///< With its defaults.
  bool is_as_before = false;
  std::vector<std::string> routed = {};  ///< Older revisions that traffic names, and that therefore stay.
  bool is_stopped = false;
};

/// The newest live revision of a service. Both members are empty if it has none.
struct LiveRevision {
  std::string name = {};
  Value deployment = {};
};
LiveRevision newest_revision(const Cluster& cluster, Symbol namespace_name, std::string_view service);

/// Runs the latest revision beside the older ones, which go once all its pods have started. It has at least one pod, so
/// that a service which scales to zero is checked for its cold start. `role` gets its maximum, and Knative's layer.
workload::Part revisions_part(const Applied& applied, Role role, const RevisionRequest& request,
                              const KnativeConfig& config);

}  // namespace podfit::serving

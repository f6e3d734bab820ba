#pragma once

#include <span>

#include "workload/controller.hpp"
#include "workload/pod_counter.hpp"

namespace podfit::workload {

inline constexpr std::string_view k_revision_label = "controller-revision-hash";

std::unique_ptr<Controller> bare_pod(const Applied& applied);
std::unique_ptr<Controller> replica_set(const Applied& applied);
std::unique_ptr<Controller> deployment(const Applied& applied);
std::unique_ptr<Controller> stateful_set(const Applied& applied);
std::unique_ptr<Controller> daemon_set(const Applied& applied);
std::unique_ptr<Controller> job(const Applied& applied);
std::unique_ptr<Controller> cron_job(const Applied& applied);

/// A value that the controller of `kind` adds to its pods.
Value added_by(std::string_view kind, const Value& value);
Value label_value(std::string_view kind, std::string_view text);

/// The Pod that `owner` makes of `pod_template`, with `labels` added.
Value pod_from_template(const Value& owner, const Value& pod_template, const std::vector<Member>& labels = {});
Value owner_references(const Value& owner);

/// Stands for the hash that Kubernetes gives a template. It is stable, but not the same text.
std::string template_hash(const Value& pod_template);

/// Empty if the pod lacks the label.
std::string_view label_of(const Cluster& cluster, PodId pod, Symbol key);

/// The template that a ControllerRevision holds, as `workload` would store it.
Value template_in_revision(const Value& workload, const Value& revision);

/// A live object may hold anything, so the count is brought into the API's range.
std::int64_t count_or(const Value& value, std::int64_t fallback);

/// Interchangeable pods of one template, kept at a count as a ReplicaSet keeps them.
struct Replicas {
  Value pod;
  std::int64_t wanted = 0;
  std::vector<PodId> pods = {};  ///< Once it has been counted, it may only grow.
  PodCounter counter = {};

  std::int64_t active(const Cluster& cluster) const { return counter.count(cluster, pods).active; }
  std::int64_t available(const Cluster& cluster) const { return counter.count(cluster, pods).available; }
  bool any_exists(const Cluster& cluster) const { return counter.count(cluster, pods).existing > 0; }
  /// Pods that share a node with more of the pods of `owner` are deleted first.
  bool sync(PodControl& control, const Controller* owner = nullptr);
};

std::vector<PodId> existing(const Cluster& cluster, std::vector<PodId> pods);

}  // namespace podfit::workload

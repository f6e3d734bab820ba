#pragma once

#include "workload/controller.hpp"

namespace podfit::workload {

inline constexpr std::string_view k_rollout_hash_label = "rollouts-pod-template-hash";

/// The pod template of an Argo Rollout: its own, or the one that its `workloadRef` names.
struct RolloutTemplate {
  Value written = {};  ///< Missing if it cannot be found.
  Value selector = {};
  Value lender = {};  ///< The object that `workloadRef` names.
  PodSite site = {};
  Objections objections = {};  ///< Against the whole Rollout.

  static RolloutTemplate resolve(const Applied& applied);

  /// The ReplicaSet that the controller makes of it. `stable_hash` is of the set that it replaces; empty if none.
  Value replica_set(const Value& rollout, std::string_view hash, std::string_view stable_hash) const;
  /// Whether a live ReplicaSet was made of it.
  bool is_in(const Value& set, const Applied& applied) const;
};

/// The live Rollouts that start an update because their `workloadRef` names an object whose template has changed.
std::vector<ObjectName> rollouts_updated_by(const Cluster& cluster, const Value& object, const Value& old);

}  // namespace podfit::workload

#pragma once

#include "workload/controller.hpp"

/// What an Argo Rollout's `spec.strategy` asks for, as of Argo Rollouts 1.9.
namespace podfit::workload {

struct RolloutStrategy {
  /// The sizes that the two ReplicaSets reach before the update goes on.
  struct Stage {
    std::int64_t updated = 0;
    std::int64_t stable = 0;
    std::int64_t step = 0;  ///< The index of the canary step that it is of.
  };

  std::int64_t replicas = 0;
  bool is_basic_canary = false;  ///< Only then do `surge` and `unavailable` bound it.
  std::int64_t surge = 0;
  std::int64_t unavailable = 0;
  std::vector<Stage> stages = {};  ///< Of an update with every pause promoted. The last leaves no stable pod.
  std::string words = {};

  static RolloutStrategy decode(const Value& spec);
};

/// `The Rollout "web" is invalid: <error>`, as its controller reports it.
Refusal invalid_rollout(const Value& rollout, const FieldError& error);

/// The first fault that the controller finds in the strategy, if any.
std::optional<FieldError> rollout_strategy_error(const Value& spec);

}  // namespace podfit::workload

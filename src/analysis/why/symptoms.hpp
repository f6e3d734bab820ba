#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/why/events.hpp"
#include "base/finding.hpp"

namespace podfit::why {

/// Why a pod that has a node does not run, by its statuses and Events.
struct Symptom {
  std::string rule;
  std::string headline;  ///< The same for pods with the same trouble: `container "app" is killed at its memory limit`.
  std::string cause;     ///< What to group it under, across workloads.
  Severity severity = Severity::Error;
  std::string message = {};  ///< The kubelet's own words.
  std::vector<Detail::Row> facts = {};
  std::string help = {};
  std::optional<std::int64_t> over_since = {};      ///< Set if the container is ready again: when it last failed.
  std::optional<std::int64_t> starting_since = {};  ///< Set if it may only need time: when the pod got its node.
};

/// `pod` is live, and has the origins that `attribute` gives it.
std::vector<Symptom> symptoms_of(const Value& pod, const Cluster& cluster, const Events& events);

}  // namespace podfit::why

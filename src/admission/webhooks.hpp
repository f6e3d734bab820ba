#pragma once

#include <string>
#include <vector>

#include "model/cluster.hpp"

namespace podfit {

/// A mutating webhook, as it stands to the creation of one pod.
struct Webhook {
  std::string name;
  std::string why_not;  ///< Why it is not called; empty if it is, or may be.
};

/// All that the cluster shows, in the order in which they are called. `matchConditions` are taken to hold.
std::vector<Webhook> mutating_webhooks(const Cluster& cluster, const Value& pod);

/// `webhook a.example` or `one of the webhooks a.example and b.example`; empty if none is called.
std::string called_webhooks(const std::vector<Webhook>& webhooks);

}  // namespace podfit

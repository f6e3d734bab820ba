#pragma once

#include <optional>

#include "admission/admission.hpp"

namespace podfit {

/// What one object counts against quotas, and what decides which scopes it is in.
struct QuotaUsage {
  Symbol namespace_name;
  ResourceList amounts;
  const PodSpec* pod = nullptr;
  Symbol attributes_class = {};  ///< Of a claim.

  static QuotaUsage of_pod(Symbol namespace_name, const PodSpec& spec);
  /// Of any other kind. For an update, it is what `object` needs beyond `old`.
  static QuotaUsage of_object(const Value& object, const Value& old = {});
};

/// One refusal for each quota that has no room for `usage`. `object` is named in the message.
std::vector<Refusal> check_quotas(Cluster& cluster, const QuotaUsage& usage, const Value& object);

/// Adds `usage` to its quotas, or takes it off for a `sign` of -1. Call it before the object is added or removed.
void charge_quotas(Cluster& cluster, const QuotaUsage& usage, int sign = 1);
void charge_quotas(Cluster& cluster, const PodShape& pod, int sign = 1);
bool has_quotas(const Cluster& cluster, Symbol namespace_name);

}  // namespace podfit

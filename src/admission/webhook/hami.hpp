#pragma once

#include <optional>

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Sends a pod that asks for an NVIDIA card to HAMi's scheduler, and completes its request.
void mutate_for_hami(Request& request);

/// The webhook's denial of an admitted pod that its namespace has too little quota left for. It differs for each pod of
/// a template.
std::optional<Refusal> hami_quota_denial(const Cluster& cluster, const Value& pod);

}  // namespace podfit::admission

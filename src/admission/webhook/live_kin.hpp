#pragma once

#include <functional>
#include <optional>

#include "admission/plugin.hpp"

namespace podfit::admission {

/// A live pod of the workload that a new pod is of.
struct LiveKin {
  Value pod;
  Value submitted;  ///< As its controller sent it, by the template of its own revision.
};

/// The newest whose template the cluster shows. Nothing unless a simulated controller makes the request's pod.
std::optional<LiveKin> live_kin(const Request& request);

/// `pod` with those containers of the live one that `is_taken` names, and the volumes that they mount. What a
/// LimitRange gave them is left out, so that today's does its work.
Value with_containers_of(const LiveKin& kin, Value pod, const std::string& actor,
                         const std::function<bool(std::string_view)>& is_taken);

/// As `Request::mutate`, with the layer marked as observed. False if it changes nothing.
bool take_observed(Request& request, const std::string& actor, const Value& changed);

}  // namespace podfit::admission

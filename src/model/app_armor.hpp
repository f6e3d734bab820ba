#pragma once

#include <string_view>

#include "document/value.hpp"

namespace podfit {

/// Followed by a container's name. It is the older way to give that container its profile.
inline constexpr std::string_view k_app_armor_annotation = "container.apparmor.security.beta.kubernetes.io/";

/// The `appArmorProfile` that the annotation's value stands for; missing if it is not a valid one.
Value app_armor_profile(std::string_view annotation);

/// The server copies each annotation to its container, unless the container or the pod has that profile already.
Value with_app_armor_fields(const Value& pod);

}  // namespace podfit

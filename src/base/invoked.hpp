#pragma once

#include <string>
#include <string_view>

namespace podfit {

/// `podfit ARGUMENTS` as this user would type it, which is `kubectl podfit ARGUMENTS` if kubectl started podfit.
std::string own_command(std::string_view arguments = {});
/// Only before any thread starts. `name` must last.
void set_invoked_as(std::string_view name);

}  // namespace podfit

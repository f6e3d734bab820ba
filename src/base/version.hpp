#pragma once

#include <string_view>

namespace podfit {

/// podfit's own, as the build declares it.
std::string_view program_version();

}  // namespace podfit

#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace podfit::helm {

/// Bytes by their path below the chart's folder.
using Archive = std::map<std::string, std::string>;

/// The files of what `helm package` made. No path leads out of the folder. Its errors name no file.
Result<Archive> unpack_chart(std::string_view packed);

}  // namespace podfit::helm

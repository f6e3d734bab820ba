#pragma once

#include <string_view>

namespace podfit::cli {

/// Writes printable lines of progress or of an error to standard error. A run goes on though nobody reads them.
void tell(std::string_view lines);

}  // namespace podfit::cli

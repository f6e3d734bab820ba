#pragma once

#include <string>

#include "base/finding.hpp"

namespace podfit {

/// One finding for a terminal: its headline, source excerpts, details and advice.
std::string finding_text(const Finding& finding, bool colour);

}  // namespace podfit

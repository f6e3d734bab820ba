#pragma once

#include <string>

#include "base/finding.hpp"

namespace podfit {

/// One finding for a terminal: its headline, source excerpts, details and advice.
std::string finding_text(const Finding& finding, bool colour);

/// What follows the excerpts, indented.
std::string explanation_text(const Finding& finding, bool colour);

/// `heading` is "fix", "fixed" or the like.
std::string fix_text(const Fix& fix, std::string_view heading, bool colour);

/// Each line made printable, and coloured as added or removed.
std::string diff_text(std::string_view diff, std::size_t indent, bool colour);

}  // namespace podfit

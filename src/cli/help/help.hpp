#pragma once

#include <string>

#include "cli/help/syntax.hpp"

namespace podfit::cli {

std::string version_line();
std::string program_help(const Syntax& syntax);
std::string command_help(const CommandSyntax& command);
/// podfit(1), in roff.
std::string manual_page(const Syntax& syntax);

}  // namespace podfit::cli

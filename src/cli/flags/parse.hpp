#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/result.hpp"

namespace podfit::cli {

/// Does what was asked, and returns the exit status.
using Invocation = std::function<Result<int>()>;

/// `arguments` follow the program's name. Two commands are for machines, and no help lists them: `__complete WORD...`
/// and `__manual`.
Result<Invocation> parse_arguments(std::span<const std::string> arguments);

}  // namespace podfit::cli

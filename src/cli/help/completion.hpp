#pragma once

#include <span>
#include <string>

#include "cli/help/syntax.hpp"

namespace podfit::cli {

/// What the last of `words`, which follow the program's name, may become. The answer has the form that kubectl asks of
/// a plugin: a line for each candidate, with its meaning after a tab, and then `:0` for the shell to offer files, `:16`
/// for folders, or `:4` for neither. Candidates for `--flag=VALUE` leave out `--flag=`.
/// It reads the kubeconfig and the settings at most, and contacts nothing.
std::string complete(const Syntax& syntax, std::span<const std::string> words);

}  // namespace podfit::cli

#pragma once

#include <span>

#include "cli/help/syntax.hpp"

/// What to say of a word that the command line has no place for. Habits from kubectl and helm get podfit's own way.
namespace podfit::cli {

std::string unknown_command_message(const Syntax& syntax, std::string_view word);

/// `words` are those that `command` did not take, in their order, and are not none.
std::string unexpected_word_message(const Syntax& syntax, const CommandSyntax& command,
                                    std::span<const std::string> words);

}  // namespace podfit::cli

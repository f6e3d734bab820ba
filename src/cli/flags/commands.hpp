#pragma once

#include <CLI/CLI.hpp>

#include <span>
#include <string_view>
#include <vector>

#include "cli/help/syntax.hpp"
#include "cli/options.hpp"

namespace podfit::cli {

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  void (*define)(CLI::App&, Options&);
  Result<int> (*run)(const Options&);
  std::vector<Example> examples;
};

/// In the order that the help lists them.
std::span<const CommandEntry> command_table();
std::vector<std::string_view> command_names();
/// What the table and the definitions of the flags say, as plain data.
Syntax command_syntax();

Result<int> print_help(const Options& options);
Result<int> print_version(const Options& options);
/// Writes to standard output, and passes.
Result<int> print_answer(std::string_view text);

}  // namespace podfit::cli

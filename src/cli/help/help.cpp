#include "cli/help/help.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/invoked.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "cli/help/wording.hpp"
#include "report/terminal.hpp"

namespace podfit::cli {
namespace {

/// A term that is too long for the column gets a line of its own.
std::string section_text(const Section& section, std::size_t column) {
  constexpr std::size_t k_width = 100;
  auto text = '\n' + section.title + ":\n";
  for (const auto& [term, meaning] : section.entries) {
    auto lead = "  " + term;
    if (lead.size() + 2 > column) text += std::exchange(lead, {}) + '\n';
    const auto lines = wrapped(meaning, k_width - column);
    for (const auto line : split(trim(lines), '\n'))
      text += fmt::format("{:{}}{}\n", std::exchange(lead, {}), column, line);
  }
  return text;
}

std::string examples_text(std::string_view title, std::span<const Example> examples, std::string_view command) {
  auto text = fmt::format("\n{}:\n", title);
  for (const auto& [purpose, arguments] : examples)
    text += fmt::format("  # {}\n  {}\n", purpose, trim(fmt::format("{} {}", own_command(command), arguments)));
  return text;
}

}  // namespace

std::string version_line() { return fmt::format("podfit {}, for Kubernetes 1.34", program_version()); }

std::string program_help(const Syntax& syntax) {
  Section commands{"Commands"};
  for (const auto& each : syntax.commands)
    commands.entries.push_back({std::string(each.name), std::string(each.summary)});
  return fmt::format("{}\n\nUsage: {}\n", k_purpose, own_command("COMMAND [FLAG...]")) +
         examples_text("Start here", k_first_steps, "") + section_text(commands, 14) +
         section_text(exit_statuses(), 5) +
         fmt::format("\n{} has that command's flags and examples. podfit never changes a cluster.\n",
                     own_command("COMMAND --help"));
}

std::string command_help(const CommandSyntax& command) {
  auto text = fmt::format("{}\n\nUsage: {}\n", command.summary, own_command(synopsis(command))) +
              examples_text("Examples", command.examples, command.name);
  for (const auto& section : flag_sections(command)) text += section_text(section, 32);
  return text;
}

}  // namespace podfit::cli

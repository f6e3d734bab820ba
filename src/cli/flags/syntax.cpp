#include <algorithm>

#include "base/text.hpp"
#include "cli/flags/commands.hpp"

namespace podfit::cli {
namespace {

/// CLI11 keeps them by address, so they are sorted.
std::vector<std::string> names_of(const std::set<CLI::Option*>& options) {
  std::vector<std::string> names;
  names.reserve(options.size());
  for (const auto* option : options) names.push_back(option->get_name());
  std::ranges::sort(names);
  return names;
}

Flag flag_of(const CLI::Option& option) {
  Flag flag{.help = option.get_description(),
            .group = option.get_group(),
            .takes_many = option.get_positional() && option.get_expected_max() > 1,
            .needs = names_of(option.get_needs()),
            .excludes = names_of(option.get_excludes())};
  for (const auto& name : option.get_snames()) flag.names.push_back('-' + name);
  for (const auto& name : option.get_lnames()) flag.names.push_back("--" + name);
  if (option.get_expected_min() == 0) return flag;
  // CLI11 gives `TYPE:{a,b}` for a value with a set of members.
  const auto type = option.get_type_name();
  const auto members = type.find(":{");
  flag.value = type.substr(0, members);
  if (members != k_nowhere) {
    const auto choices = split(std::string_view(type).substr(members + 2, type.size() - members - 3), ',');
    flag.choices.assign(choices.begin(), choices.end());
  }
  return flag;
}

}  // namespace

Syntax command_syntax() {
  Syntax syntax;
  Options unused;
  for (const auto& entry : command_table()) {
    CLI::App app;
    app.set_help_flag("-h,--help", "Show this help");
    entry.define(app, unused);
    CommandSyntax command{.name = entry.name, .summary = entry.summary, .examples = entry.examples};
    for (const auto* option : app.get_options()) {
      if (option->get_positional())
        command.argument = flag_of(*option);
      else
        command.flags.push_back(flag_of(*option));
    }
    syntax.commands.push_back(std::move(command));
  }
  return syntax;
}

}  // namespace podfit::cli

#include "cli/help/wording.hpp"

#include "base/text.hpp"

namespace podfit::cli {
namespace {

Definition definition_of(const Flag& flag) {
  Definition entry{join(flag.names, ", "), flag.help};
  if (!flag.value.empty()) entry.term += (entry.term.empty() ? "" : " ") + flag.value + (flag.takes_many ? "..." : "");
  if (!flag.needs.empty()) entry.meaning += ". Needs " + join(flag.needs, ", ");
  if (!flag.excludes.empty()) entry.meaning += ". Not with " + join(flag.excludes, ", ");
  return entry;
}

}  // namespace

Section exit_statuses() {
  return {"Exit status",
          {{"0", "No finding is as severe as --fail-on, which is error by default"},
           {"1", "There is such a finding, or a verdict is unknown under --fail-on-unknown"},
           {"2", "podfit could not do the job: bad flags, unreadable or empty input, or an unreachable server"}}};
}

std::vector<Section> flag_sections(const CommandSyntax& command) {
  std::vector<Section> sections;
  if (command.argument) sections.push_back({"Arguments", {definition_of(*command.argument)}});
  for (const auto& flag : command.flags) {
    if (flag.group.empty()) continue;
    const auto title = flag.group == "Options" ? "Flags" : flag.group;
    auto section = std::ranges::find(sections, title, &Section::title);
    if (section == sections.end()) section = sections.insert(section, Section{title});
    section->entries.push_back(definition_of(flag));
  }
  return sections;
}

std::string synopsis(const CommandSyntax& command) {
  std::string text(command.name);
  if (command.flags.size() > 1) text += " [FLAG...]";
  if (command.argument) text += " [" + definition_of(*command.argument).term + ']';
  return text;
}

}  // namespace podfit::cli

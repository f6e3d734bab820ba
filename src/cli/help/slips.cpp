#include "cli/help/slips.hpp"

#include <filesystem>

#include "base/invoked.hpp"
#include "base/text.hpp"

namespace podfit::cli {
namespace {

std::vector<std::string_view> flag_names_of(const CommandSyntax& command) {
  std::vector<std::string_view> names;
  for (const auto& flag : command.flags) {
    if (!flag.group.empty()) names.insert(names.end(), flag.names.begin(), flag.names.end());
  }
  return names;
}

bool has_flag(const CommandSyntax& command, std::string_view name) {
  return std::ranges::count(flag_names_of(command), name) > 0;
}

std::string see_help_of(const CommandSyntax& command) {
  return "see " + own_command(std::string(command.name) + " --help");
}

/// How this command is given manifests; empty if it takes none.
std::string way_to_manifests(const CommandSyntax& command) {
  if (has_flag(command, "--for")) return "name a workload's file with --for";
  if (!has_flag(command, "--values")) return has_flag(command, "--cluster") ? "name a snapshot with --cluster" : "";
  return "name files, folders, overlays and charts with no flag, and a chart's values with --values";
}

std::string flag_advice(const Syntax& syntax, const CommandSyntax& command, std::string_view flag) {
  constexpr std::string_view k_file_flags[] = {"-f", "--filename", "--file", "-k", "--kustomize"};
  auto way = way_to_manifests(command);
  if (std::ranges::count(k_file_flags, flag) > 0 && !way.empty()) return way;
  if ((flag == "-R" || flag == "--recursive") && has_flag(command, "--values")) return "folders are always read whole";
  std::vector<std::string> owners;
  for (const auto& other : syntax.commands) {
    if (has_flag(other, flag)) owners.emplace_back(other.name);
  }
  if (!owners.empty()) return "it is for " + abridged(owners, owners.size());
  const auto meant = flag.starts_with("--") ? nearest(flag, flag_names_of(command)) : std::nullopt;
  return meant ? "did you mean " + std::string(*meant) + '?' : see_help_of(command);
}

}  // namespace

std::string unknown_command_message(const Syntax& syntax, std::string_view word) {
  const auto lead = "unknown command " + quote(word) + "; ";
  std::vector<std::string_view> names;
  names.reserve(syntax.commands.size());
  for (const auto& command : syntax.commands) names.push_back(command.name);
  if (const auto meant = nearest(word, names)) return lead + "did you mean " + quote(*meant) + '?';
  constexpr std::string_view k_of_peers[] = {"apply", "audit", "lint", "scan", "score", "validate"};
  std::error_code error;
  if (std::ranges::count(k_of_peers, word) > 0 || std::filesystem::exists(word, error))
    return lead + "manifests are checked with " + own_command("check PATH");
  return lead + "see " + own_command("--help");
}

std::string unexpected_word_message(const Syntax& syntax, const CommandSyntax& command,
                                    std::span<const std::string> words) {
  const auto name = std::string(command.name);
  const auto is_flag = [](const std::string& word) { return word.size() > 1 && word.starts_with('-') && word != "--"; };
  if (const auto found = std::ranges::find_if(words, is_flag); found != words.end()) {
    const auto flag = found->substr(0, found->find('='));
    return name + " has no flag " + flag + "; " + flag_advice(syntax, command, flag);
  }
  const auto way = command.argument ? "" : way_to_manifests(command);
  return name + " does not take " + quote(words.back()) + "; " + (way.empty() ? see_help_of(command) : way);
}

}  // namespace podfit::cli

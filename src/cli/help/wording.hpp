#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/help/syntax.hpp"

/// What the help and the man page both say.
namespace podfit::cli {

inline constexpr std::string_view k_purpose = "Predicts what Kubernetes will do with a change, before you apply it.";

inline constexpr Example k_first_steps[] = {
    {"All that can be told from the manifests alone", "check deploy/"},
    {"Save the cluster of the current context", "snapshot snapshot.json"},
    {"Will the pods run there? If not, why, and which edit makes them run?", "check deploy/ --cluster snapshot.json"},
};

struct Definition {
  std::string term;
  std::string meaning;
};

struct Section {
  std::string title;
  std::vector<Definition> entries = {};
};

Section exit_statuses();
/// Its argument, and then its flags by group.
std::vector<Section> flag_sections(const CommandSyntax& command);
/// What follows the program's name: `check [FLAG...] [PATH...]`.
std::string synopsis(const CommandSyntax& command);

}  // namespace podfit::cli

#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The command line as plain data. The help, the man page and completion all read it, and so cannot disagree.
namespace podfit::cli {

struct Flag {
  std::vector<std::string> names = {};  ///< With their dashes. An argument has none.
  /// What its value is called; empty if it takes none. Completion offers files if this holds FILE or PATH, folders for
  /// DIR, the kubeconfig's contexts for CONTEXT and the settings' targets for TARGET. A list ends in `,...`.
  std::string value = {};
  std::vector<std::string> choices = {};
  std::string help = {};
  std::string group = {};   ///< Empty if it is hidden.
  bool takes_many = false;  ///< Only of an argument.
  std::vector<std::string> needs = {};
  std::vector<std::string> excludes = {};
};

struct Example {
  std::string_view purpose;
  std::string_view arguments;  ///< Those after the command's name.
};

struct CommandSyntax {
  std::string_view name;
  std::string_view summary;
  std::vector<Example> examples;
  std::optional<Flag> argument = {};
  std::vector<Flag> flags = {};
};

struct Syntax {
  std::vector<CommandSyntax> commands;

  /// Null if there is none.
  const CommandSyntax* find(std::string_view name) const {
    const auto found = std::ranges::find(commands, name, &CommandSyntax::name);
    return found == commands.end() ? nullptr : &*found;
  }
};

}  // namespace podfit::cli

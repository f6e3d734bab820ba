#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace podfit {

struct Command {
  /// The first names the program: a path, or a name to look up in podfit's own `PATH`. No shell reads them.
  std::vector<std::string> arguments;
  /// Set on top of podfit's own environment, or of none. The last of a name wins.
  std::vector<std::pair<std::string, std::string>> environment = {};
  bool inherits_environment = true;
  std::string directory = {};                        ///< Empty for podfit's own.
  std::optional<std::string> input = std::string();  ///< With none, the program reads podfit's standard input.
  bool captures_errors = true;                       ///< Or else the program writes to podfit's standard error.
  std::optional<std::chrono::seconds> time_limit = std::chrono::minutes(5);
  std::size_t most_output = std::size_t{64} << 20;  ///< Errors beyond this size are dropped instead.
};

struct CommandOutcome {
  enum class End : std::uint8_t { Succeeded, NotFound, NotStarted, Failed, TimedOut, TooMuchOutput };

  End end = End::Succeeded;
  int exit_status = -1;     ///< -1 unless the program ended by itself.
  std::string cause = {};   ///< Follows the program's name: "was not found", "exited with status 3".
  std::string output = {};  ///< Bytes, as the program wrote them.
  std::string errors = {};

  bool succeeded() const { return end == End::Succeeded; }
};

/// Runs a program to its end. At a limit it is killed, and no other process is. What it leaves running in the
/// background is not waited for.
CommandOutcome run_command(const Command& command);

}  // namespace podfit

#include "cli/flags/parse.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/invoked.hpp"
#include "cli/flags/commands.hpp"
#include "cli/help/completion.hpp"
#include "cli/help/help.hpp"
#include "cli/help/slips.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {
namespace {

Result<int> ask_for_command() {
  return write_stream(STDERR_FILENO, program_help(command_syntax())).map([] { return k_failed; });
}

Invocation answer(std::string text) {
  return [text = std::move(text)] { return print_answer(text); };
}

Result<Invocation> parse_flags(const CommandEntry& entry, std::span<const std::string> arguments) {
  Options options;
  auto* run = entry.run;
  CLI::App app;
  entry.define(app, options);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    run = print_help;
    options.subject = entry.name;
  } catch (const CLI::ExtrasError&) {
    const auto syntax = command_syntax();
    return fail(unexpected_word_message(syntax, *syntax.find(entry.name), app.remaining()));
  } catch (const CLI::ParseError& error) {
    return fail(std::string(error.what()) + "; see " + own_command(std::string(entry.name) + " --help"));
  }
  return Invocation([run, options = std::move(options)] { return run(options); });
}

}  // namespace

Result<Invocation> parse_arguments(std::span<const std::string> arguments) {
  if (arguments.empty()) return Invocation(ask_for_command);
  std::string_view name = arguments.front();
  const auto rest = arguments.subspan(1);
  if (name == "__manual") return answer(manual_page(command_syntax()));
  if (name == "__complete") return answer(complete(command_syntax(), rest));
  if (name == "--version") name = "version";
  if (name == "-h" || name == "--help") name = "help";
  const auto table = command_table();
  const auto entry = std::ranges::find(table, name, &CommandEntry::name);
  if (entry != table.end()) return parse_flags(*entry, rest);
  return fail(name.starts_with('-') ? "the command comes before its flags; see " + own_command("--help")
                                    : unknown_command_message(command_syntax(), name));
}

}  // namespace podfit::cli

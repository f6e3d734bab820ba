#include <csignal>
#include <cstdlib>

#include "base/invoked.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/flags/parse.hpp"
#include "cli/options.hpp"
#include "cli/tell.hpp"
#include "report/terminal.hpp"

namespace podfit::cli {
namespace {

int complain(std::string_view message) {
  // A message may end in a list. No other line break is kept, so that quoted input cannot start a line of its own.
  constexpr std::string_view k_item = "\n  - ";
  std::string text = "podfit: ";
  for (auto end = message.find(k_item); end != std::string_view::npos; end = message.find(k_item)) {
    (text += printable(message.substr(0, end))) += k_item;
    message.remove_prefix(end + k_item.size());
  }
  tell(text + printable(message) + '\n');
  return k_failed;
}

Result<> read_thread_count() {
  constexpr std::int64_t k_most = 64;
  const char* text = std::getenv("PODFIT_THREADS");
  if (text == nullptr || *text == '\0') return {};
  const auto count = parse_integer(text).value_or(0);
  if (count < 1 || count > k_most)
    return fail("PODFIT_THREADS is " + quote(text) + "; expected a number from 1 to " + std::to_string(k_most));
  set_thread_count(static_cast<std::size_t>(count));
  return {};
}

Result<int> run(std::span<char*> words) {
  const auto path = std::string_view(words.empty() ? "" : words.front());
  const auto name = path.substr(path.rfind('/') + 1);
  std::vector<std::string> arguments(words.begin() + (words.empty() ? 0 : 1), words.end());
  // kubectl finds a plugin, and what completes its words, by these names.
  if (name == "kubectl-podfit") set_invoked_as("kubectl podfit");
  if (name == "kubectl_complete-podfit") arguments.insert(arguments.begin(), "__complete");
  return parse_arguments(arguments).and_then(
      [](const Invocation& invocation) { return read_thread_count().and_then(invocation); });
}

}  // namespace
}  // namespace podfit::cli

int main(int argc, char** argv) {
  // A write past the file size limit then fails as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const auto status = podfit::cli::run({argv, static_cast<std::size_t>(argc)});
    return status ? *status : podfit::cli::complain(status.error().message);
  } catch (const std::bad_alloc&) {
    return podfit::cli::complain("out of memory");
  } catch (const std::exception& error) {
    return podfit::cli::complain(std::string("cannot go on: ") + error.what());
  }
}

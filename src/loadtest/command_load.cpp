#include "loadtest/command_load.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <thread>

#include "base/text.hpp"
#include "loadtest/interruption.hpp"

namespace podfit::loadtest {
namespace {

constexpr double k_seconds_to_end = 5;

struct StepVariable {
  std::string_view placeholder;
  std::string_view prefix;  ///< In the environment.
  std::string value;
};

std::vector<char*> null_ended(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

Result<pid_t> start_load_command(const Plan& plan, const Level& level) {
  const StepVariable variables[] = {{"{{concurrency}}", "PODFIT_CONCURRENCY=", std::to_string(level.concurrency)},
                                    {"{{batch}}", "PODFIT_BATCH=", std::to_string(level.batch)},
                                    {"{{duration}}", "PODFIT_DURATION=", fmt::format("{:g}", plan.duration)}};
  auto arguments = plan.command;
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  for (const auto& variable : variables) {
    std::erase_if(environment, [&](const std::string& each) { return each.starts_with(variable.prefix); });
    environment.push_back(std::string(variable.prefix) + variable.value);
    for (auto& argument : arguments) {
      for (auto at = argument.find(variable.placeholder); at != k_nowhere; at = argument.find(variable.placeholder, at))
        argument.replace(at, variable.placeholder.size(), variable.value);
    }
  }
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = ::posix_spawnp(&id, arguments.front().c_str(), &actions, &attributes, null_ended(arguments).data(),
                                   null_ended(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return id;
  return fail(fmt::format("{} could not be started: {}", quote(arguments.front()), std::strerror(error)));
}

/// It is not reaped, so that its id stays that of its group and no other.
bool awaits_end(pid_t id, double deadline, bool is_interruptible) {
  while (true) {
    siginfo_t info{};
    if (::waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == id)
      return true;
    if (steady_seconds() >= deadline || (is_interruptible && Interruption::has_come())) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

Result<Tally> run_load_command(const Plan& plan, const Level& level, Budget& budget) {
  const auto start = steady_seconds();
  const auto id = start_load_command(plan, level);
  if (!id) return fail(id.error());
  const bool has_ended = awaits_end(*id, std::min(start + plan.timeout, budget.deadline), true);
  Tally tally{.duration = steady_seconds() - start};
  if (!has_ended) {
    budget.is_spent = steady_seconds() >= budget.deadline;
    tally.is_cut_short = budget.is_spent || Interruption::has_come();
    ::kill(-*id, SIGTERM);
    awaits_end(*id, steady_seconds() + k_seconds_to_end, false);
  }
  ::kill(-*id, SIGKILL);
  int status = 0;
  if (::waitpid(*id, &status, 0) != *id)
    return fail(fmt::format("cannot wait for the command: {}", std::strerror(errno)));
  if (tally.is_cut_short) return tally;
  if (!has_ended)
    tally.add_error("timed out");
  else if (!WIFEXITED(status))
    tally.add_error(fmt::format("ended by signal {}", WTERMSIG(status)));
  else if (WEXITSTATUS(status) != 0)
    tally.add_error(fmt::format("exit status {}", WEXITSTATUS(status)));
  else
    tally.successes = 1;
  return tally;
}

}  // namespace podfit::loadtest

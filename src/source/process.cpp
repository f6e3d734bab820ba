#include "source/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "base/text.hpp"

namespace podfit {
namespace {

using End = CommandOutcome::End;

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return m_number; }
  bool is_open() const { return m_number >= 0; }
  void reset(int number = -1) {
    if (is_open()) ::close(m_number);
    m_number = number;
  }

 private:
  int m_number = -1;
};

/// One of the child's standard streams. Only podfit's end does not block.
struct Channel {
  Descriptor ours;
  Descriptor theirs;

  bool open_from_child() {
    std::array<int, 2> ends{};
    return ::pipe2(ends.data(), O_CLOEXEC) == 0 && adopt(ends);
  }

  /// A socket, since writing to a pipe that the child has closed would raise SIGPIPE.
  bool open_to_child() {
    std::array<int, 2> ends{};
    return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 && adopt(ends);
  }

  bool adopt(std::array<int, 2> ends) {
    ours.reset(ends[0]);
    theirs.reset(ends[1]);
    return ::fcntl(ours.get(), F_SETFL, O_NONBLOCK) == 0;
  }

  /// Appends the next piece, and returns whether there was one.
  bool receive(std::string& text) {
    if (!ours.is_open()) return false;
    std::array<char, 1 << 16> piece;
    const auto size = ::read(ours.get(), piece.data(), piece.size());
    if (size > 0) text.append(piece.data(), static_cast<std::size_t>(size));
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) ours.reset();
    return size > 0;
  }

  void send(std::string_view& text) {
    if (!ours.is_open()) return;
    const auto size = ::send(ours.get(), text.data(), text.size(), MSG_NOSIGNAL);
    if (size > 0) text.remove_prefix(static_cast<std::size_t>(size));
    if (text.empty() || (size < 0 && errno != EAGAIN && errno != EINTR)) ours.reset();
  }
};

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment) {
    const auto prefix = name + '=';
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (auto& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// An absolute path, or nothing. Relative entries of `PATH` are passed over, so that a checkout cannot supply `git`.
std::string locate(const std::string& program) {
  std::error_code error;
  if (program.find('/') != std::string::npos) return std::filesystem::absolute(program, error).string();
  const char* const folders = std::getenv("PATH");
  for (const auto folder : split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
    const auto path = std::filesystem::path(folder) / program;
    if (path.is_absolute() && is_regular_file(path, error) && ::access(path.c_str(), X_OK) == 0) return path.string();
  }
  return {};
}

CommandOutcome not_started(std::string_view reason) {
  return {.end = End::NotStarted, .cause = fmt::format("could not be started: {}", reason)};
}

class Child {
 public:
  explicit Child(const Command& command) : m_command(command) {}

  /// Zero, or an `errno`.
  int start(const std::string& program) {
    const bool has_input = m_command.input && !m_command.input->empty();
    if ((has_input && !m_input.open_to_child()) || !m_output.open_from_child() ||
        (m_command.captures_errors && !m_errors.open_from_child()))
      return errno;
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    if (m_command.input && !has_input)
      ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    const std::array streams{&m_input.theirs, &m_output.theirs, &m_errors.theirs};
    for (int stream = 0; const auto* end : streams) {
      if (end->is_open()) ::posix_spawn_file_actions_adddup2(&actions, end->get(), stream);
      ++stream;
    }
    if (!m_command.directory.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, m_command.directory.c_str());
    auto arguments = m_command.arguments;
    auto environment = environment_of(m_command);
    const int error = ::posix_spawn(&m_id, program.c_str(), &actions, nullptr, pointers_to(arguments).data(),
                                    pointers_to(environment).data());
    ::posix_spawn_file_actions_destroy(&actions);
    for (auto* end : streams) end->reset();
    return error;
  }

  CommandOutcome finish() {
    const auto started = std::chrono::steady_clock::now();
    auto unsent = m_command.input ? std::string_view(*m_command.input) : std::string_view();
    int status = 0;
    // Its streams may outlive it in a daemon that it started, so its end is asked for and not read from them.
    for (bool has_ended = false;;) {
      m_input.send(unsent);
      const bool has_output = m_output.receive(m_outcome.output);
      const bool has_errors = m_errors.receive(m_outcome.errors);
      m_outcome.errors.resize(std::min(m_outcome.errors.size(), m_command.most_output));
      if (m_outcome.output.size() > m_command.most_output)
        return stop(has_ended, End::TooMuchOutput,
                    fmt::format("wrote more than the size limit of {} MiB", m_command.most_output >> 20));
      if (m_command.time_limit && std::chrono::steady_clock::now() - started > *m_command.time_limit)
        return stop(has_ended, End::TimedOut, "did not end within " + counted(m_command.time_limit->count(), "second"));
      if (has_output || has_errors) continue;
      if (has_ended) break;
      const auto ended = ::waitpid(m_id, &status, WNOHANG);
      if (ended < 0) return stop(true, End::Failed, fmt::format("could not be waited for: {}", std::strerror(errno)));
      has_ended = ended == m_id;
      if (!has_ended) await_streams();
    }
    if (!WIFEXITED(status)) return stop(true, End::Failed, fmt::format("was ended by signal {}", WTERMSIG(status)));
    m_outcome.exit_status = WEXITSTATUS(status);
    if (m_outcome.exit_status == 0) return std::move(m_outcome);
    return stop(true, End::Failed, fmt::format("exited with status {}", m_outcome.exit_status));
  }

 private:
  void await_streams() const {
    std::array<pollfd, 3> streams{
        {{m_input.ours.get(), POLLOUT, 0}, {m_output.ours.get(), POLLIN, 0}, {m_errors.ours.get(), POLLIN, 0}}};
    ::poll(streams.data(), streams.size(), m_output.ours.is_open() ? 50 : 1);
  }

  CommandOutcome stop(bool has_ended, End end, std::string cause) {
    if (!has_ended) {
      ::kill(m_id, SIGKILL);
      while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
    m_outcome.end = end;
    m_outcome.cause = std::move(cause);
    return std::move(m_outcome);
  }

  const Command& m_command;
  pid_t m_id = 0;
  Channel m_input;
  Channel m_output;
  Channel m_errors;
  CommandOutcome m_outcome;
};

}  // namespace

CommandOutcome run_command(const Command& command) {
  const auto has_null = [](const std::string& text) { return text.find('\0') != std::string::npos; };
  if (std::ranges::any_of(command.arguments, has_null)) return not_started("an argument holds a null byte");
  std::error_code error;
  if (!command.directory.empty() && !std::filesystem::is_directory(command.directory, error))
    return not_started(command.directory + " is not a folder");
  const auto program = command.arguments.empty() ? std::string() : locate(command.arguments.front());
  if (!std::filesystem::exists(program, error)) return {.end = End::NotFound, .cause = "was not found"};
  Child child(command);
  if (const int cause = child.start(program); cause != 0) return not_started(std::strerror(cause));
  return child.finish();
}

}  // namespace podfit

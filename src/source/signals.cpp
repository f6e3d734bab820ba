#include "source/signals.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <string_view>

namespace podfit {
namespace {

constexpr std::array k_ending_signals{SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

std::atomic<const char*>& doomed_folder() {
  static constinit std::atomic<const char*> path = nullptr;
  return path;
}

sigset_t ending_signals() {
  sigset_t all{};
  sigemptyset(&all);
  for (const int signal : k_ending_signals) sigaddset(&all, signal);
  return all;
}

/// It runs in a signal handler, so it makes system calls and allocates nothing. It follows no link.
void remove_entry(int parent, const char* name) {
  if (::unlinkat(parent, name, 0) == 0) return;
  const int folder = ::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) return;
  std::array<dirent64, 4> room{};
  const auto* const bytes = reinterpret_cast<const char*>(room.data());
  for (ssize_t size = 0; (size = ::getdents64(folder, room.data(), sizeof room)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(bytes + at);
      if (const std::string_view own = entry->d_name; own != "." && own != "..") remove_entry(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  ::close(folder);
  ::unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_and_end(int signal) {
  if (const char* folder = doomed_folder()) remove_entry(AT_FDCWD, folder);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

HeldSignals::HeldSignals() {
  const auto held = ending_signals();
  ::pthread_sigmask(SIG_BLOCK, &held, &m_before);
}

HeldSignals::~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &m_before, nullptr); }

void remove_at_signal(const char* folder) {
  doomed_folder() = folder;
  struct sigaction action{};
  action.sa_handler = remove_and_end;
  action.sa_mask = ending_signals();
  for (const int signal : k_ending_signals) {
    // One that is ignored, as under nohup, or that has a handler, ends nothing.
    struct sigaction before{};
    if (::sigaction(signal, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
      ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace podfit

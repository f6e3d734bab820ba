#include "loadtest/interruption.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace podfit::loadtest {
namespace {

std::atomic<bool>& interruption_flag() {
  static constinit std::atomic<bool> flag = false;
  return flag;
}

void note_signal(int signal) {
  if (signal != SIGPIPE) interruption_flag() = true;
}

}  // namespace

Interruption::Interruption() {
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t index = 0; index < k_signals.size(); ++index) {
    ::sigaction(k_signals[index], nullptr, &m_before[index]);
    const bool is_under_nohup = k_signals[index] == SIGHUP && m_before[index].sa_handler == SIG_IGN;
    if (!is_under_nohup) ::sigaction(k_signals[index], &action, nullptr);
  }
}

Interruption::~Interruption() {
  for (std::size_t index = 0; index < k_signals.size(); ++index)
    ::sigaction(k_signals[index], &m_before[index], nullptr);
}

bool Interruption::has_come() { return interruption_flag(); }

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void pause_for(double seconds) {
  for (const auto end = steady_seconds() + seconds; steady_seconds() < end && !Interruption::has_come();)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

}  // namespace podfit::loadtest

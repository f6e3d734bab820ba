#pragma once

#include <array>
#include <csignal>

namespace podfit::loadtest {

/// While one exists, Ctrl-C and its kin only ask the test to stop, and a closed pipe does not end podfit.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  static bool has_come();

 private:
  static constexpr std::array k_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
  std::array<struct sigaction, k_signals.size()> m_before{};
};

/// Seconds on a clock that never jumps.
double steady_seconds();
/// It returns early at an interruption.
void pause_for(double seconds);

}  // namespace podfit::loadtest

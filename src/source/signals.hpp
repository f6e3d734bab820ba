#pragma once

#include <csignal>

namespace podfit {

/// Puts off Ctrl-C and the like for as long as they would leave something half done.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  sigset_t m_before{};
};

/// From now on, Ctrl-C, a closed pipe and the like remove `folder` and all in it before they end podfit. It takes the
/// place of the folder that was named before, and null stands for none. The text must stay as it is until then.
void remove_at_signal(const char* folder);

}  // namespace podfit

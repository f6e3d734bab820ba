#pragma once

#include "loadtest/plan.hpp"
#include "loadtest/tally.hpp"

namespace podfit::loadtest {

/// Runs the user's command once, in a process group of its own, which is ended with it. All that it prints goes to
/// standard error. It is an error only if it cannot be started.
Result<Tally> run_load_command(const Plan& plan, const Level& level, Budget& budget);

}  // namespace podfit::loadtest

#pragma once

#include "analysis/check.hpp"
#include "analysis/why/replay.hpp"
#include "remedy/search.hpp"

namespace podfit {

/// Gives the findings of `why` their simulated fixes, as kubectl commands. `input` is of the replay's change.
void attach_live_fixes(const SearchInput& input, const why::Replay& replay,
                       std::span<const why::LiveWorkload> workloads, CheckResult& result);

}  // namespace podfit

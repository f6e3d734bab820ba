#pragma once

#include <functional>

#include "loadtest/plan.hpp"

namespace podfit::loadtest {

struct Outcome {
  usage::LoadTest test;
  std::vector<std::string> remarks = {};  ///< On how memory was measured, or why it was not.
};

/// Called after each step, with what the server said of its first failure. The step has no figures of the card yet.
using Progress = std::function<void(const usage::LoadTest&, const usage::LoadStep&, const std::string&)>;

/// `sampler` may be null. It is an error if a target fails its first request, or no step could be run. An
/// `Interruption` must exist.
Result<Outcome> run_load_test(Plan plan, Sampler* sampler, const Progress& progress);

}  // namespace podfit::loadtest

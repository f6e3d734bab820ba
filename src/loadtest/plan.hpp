#pragma once

#include "loadtest/endpoint.hpp"
#include "usage/load_test.hpp"

namespace podfit::loadtest {

/// How hard one step pushes.
struct Level {
  std::int64_t concurrency = 1;  ///< With a rate, the most requests that are open at once.
  std::int64_t batch = 1;
  std::optional<double> rate = {};

  bool is_at_least(const Level& other) const {
    return concurrency >= other.concurrency && batch >= other.batch && rate >= other.rate;
  }
};

/// The flags, checked. Times are in seconds.
struct Plan {
  std::vector<Endpoint> endpoints;
  std::vector<std::string> command;  ///< If there are no endpoints.
  std::vector<Level> levels;         ///< From the lightest to the heaviest.
  double duration = 0;
  double warm_up = 0;
  double timeout = 0;  ///< Of one request, or of one run of the command.
  double max_duration = 0;
  std::int64_t max_requests = 0;
  usage::LoadTest blank;  ///< The targets and limits, with nothing measured.

  /// What is about to be done, in a few lines.
  std::vector<std::string> describe() const;
  /// Refuses a body that ignores the batch size or is too large.
  Result<> check_body(const Endpoint& endpoint) const;
};

/// `staleness` is the GPU source's. Unless the flags say otherwise, each step outlasts it.
Result<Plan> plan_of(const Flags& flags, double staleness);

}  // namespace podfit::loadtest

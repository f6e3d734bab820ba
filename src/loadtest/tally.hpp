#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace podfit::loadtest {

/// What came of the load on one target.
struct Tally {
  std::int64_t successes = 0;
  std::int64_t errors = 0;
  std::vector<double> latencies = {};  ///< Of the successes; none for a command.
  std::map<std::string, std::int64_t> causes = {};
  std::string complaint = {};  ///< The start of the first failed response. It may hold a secret.
  double duration = 0;
  bool is_cut_short = false;

  void add_error(const std::string& cause) {
    ++errors;
    ++causes[cause];
  }
  double error_share() const {
    return errors > 0 ? static_cast<double>(errors) / static_cast<double>(errors + successes) : 0;
  }
};

/// What is left of the limits of the whole test.
struct Budget {
  double deadline = 0;  ///< In `steady_seconds`.
  std::int64_t requests = 0;
  bool is_spent = false;  ///< Something was left undone for lack of either.
};

}  // namespace podfit::loadtest

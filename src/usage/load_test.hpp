#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit::usage {

/// One level of load on one target. Times are in seconds, and memory is in bytes.
struct LoadStep {
  std::size_t target = 0;
  bool is_together = false;  ///< All targets had load at once, so the card's figures are of them all.
  std::int64_t concurrency = 0;
  std::int64_t batch = 1;
  std::optional<double> rate = {};  ///< Requests a second, if that was fixed.
  double start = 0;                 ///< Since 1970.
  double duration = 0;
  bool is_cut_short = false;

  std::int64_t requests = 0;
  std::int64_t errors = 0;
  std::string commonest_error = {};
  std::optional<double> p50 = {};  ///< Of those that succeeded.
  std::optional<double> p99 = {};

  std::optional<std::int64_t> peak_memory = {};
  std::optional<double> utilization = {};  ///< The mean, from 0 to 1.
  std::optional<double> share_throttled = {};
  bool is_memory_stale = false;  ///< It was too short for its source, so the peak may have been missed.
  bool is_fatal = false;         ///< The server did not answer again after it.
};

struct LoadTarget {
  std::string name;  ///< Its URL with no login and no query, or the program's name.
  /// The workload that it is, as `--workload` names it. Both may be empty.
  std::string namespace_name = {};
  std::string workload = {};
  std::optional<std::int64_t> declared = {};
  bool is_command = false;  ///< Each step is then one request, with no latency.
};

/// What a load test measured. It is a stored format.
struct LoadTest {
  static constexpr std::string_view k_kind = "PodfitLoadTest";
  /// `Errors`: a step broke, and heavier ones were left out. `Limit`: the time or the requests ran out.
  enum class End : std::uint8_t { Finished, Errors, Limit, Interrupted };

  std::vector<LoadTarget> targets;
  std::vector<LoadStep> steps;  ///< In the order that they ran.
  End end = End::Finished;
  std::optional<double> max_p99;
  double max_error_share = 0.01;  ///< A step with more errors broke.

  std::string memory_source;  ///< Empty if memory was not measured.
  std::string card;
  std::string product;
  std::optional<std::int64_t> card_memory;
  std::optional<std::int64_t> idle_memory;  ///< In use before any load, by whatever is on the card.

  Value encode() const;
  static Result<LoadTest> decode(const Value& written);
};

}  // namespace podfit::usage

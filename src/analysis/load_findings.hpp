#pragma once

#include "base/finding.hpp"
#include "usage/load_conclusion.hpp"

namespace podfit {

/// The rule of a gate that could not be judged.
inline constexpr std::string_view k_load_test_incomplete = "load-test-incomplete";

/// Errors come first.
std::vector<Finding> load_findings(const usage::LoadTest& test);

/// `ml/classifier`, or else the URL or the program.
std::string load_target_text(const usage::LoadTest& test, std::size_t target);
/// `concurrency 8 and batch 4`, or `50 requests a second`.
std::string load_level_text(const usage::LoadStep& step);
/// `40.2ms`, `1.25s`.
std::string latency_text(double seconds);

}  // namespace podfit

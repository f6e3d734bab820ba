#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_gpu_overdeclared;
extern const Rule k_gpu_contention;

/// Those that need `--usage` or `--prometheus`.
std::span<const Rule* const> gpu_usage_rules();

}  // namespace podfit::rules

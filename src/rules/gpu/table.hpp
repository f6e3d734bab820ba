#pragma once

#include "analysis/gpu/concerns.hpp"
#include "rules/rule.hpp"

namespace podfit {
struct Config;
}

namespace podfit::rules {

/// For a finding that foresees a failure for want of memory or compute.
inline constexpr std::string_view k_gpu_failure_controls[] = {"NIST SP 800-53 SI-13", "NIST SP 800-53 SC-6"};
/// For one about whether what is declared is complete and true.
inline constexpr std::string_view k_gpu_baseline_controls[] = {"NIST SP 800-53 CM-2", "NIST CSF 2.0 PR.PS-01",
                                                               "CIS Control 4", "ISO 27001 A.8.9"};
/// For one about what tenants can take from each other.
inline constexpr std::string_view k_gpu_isolation_controls[] = {"NIST SP 800-53 SC-6", "NIST SP 800-190"};
/// For one about which workloads are kept apart.
inline constexpr std::string_view k_gpu_separation_controls[] = {"NIST SP 800-53 SC-6", "NIST SP 800-190",
                                                                 "CIS Control 12"};

extern const Rule k_gpu_headroom;
extern const Rule k_gpu_density;

/// Those of the set `core`: what cannot work, and what only `podfit gpu` reports.
std::span<const Rule* const> gpu_rules();
/// Those of the set `default`, which `check` gives as advice.
std::span<const Rule* const> gpu_advice_rules();

gpu::Limits gpu_limits(const Config& config);

}  // namespace podfit::rules

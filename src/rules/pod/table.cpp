#include "rules/pod/table.hpp"

namespace podfit::rules {

std::span<const Rule* const> pod_rules() {
  static constexpr const Rule* k_rules[] = {
      &k_missing_requests,      &k_missing_memory_limit,     &k_memory_limit_too_tight, &k_cpu_limit_too_tight,
      &k_suspicious_quantity,   &k_batch_restarts_forever,   &k_host_namespace,         &k_grace_period_too_short,
      &k_weak_security_context, &k_probe_on_undeclared_port, &k_duplicate_env_var,
  };
  return k_rules;
}

}  // namespace podfit::rules

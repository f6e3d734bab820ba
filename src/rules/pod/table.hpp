#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_missing_requests;
extern const Rule k_missing_memory_limit;
extern const Rule k_memory_limit_too_tight;
extern const Rule k_cpu_limit_too_tight;
extern const Rule k_suspicious_quantity;
extern const Rule k_batch_restarts_forever;
extern const Rule k_host_namespace;
extern const Rule k_grace_period_too_short;
extern const Rule k_weak_security_context;
extern const Rule k_probe_on_undeclared_port;
extern const Rule k_duplicate_env_var;

}  // namespace podfit::rules

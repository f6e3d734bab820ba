#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_missing_pdb;
extern const Rule k_pdb_blocks_drain;
extern const Rule k_replicas_share_a_node;
extern const Rule k_anti_affinity_without_spare_node;
extern const Rule k_hard_anti_affinity_on_large_pod;
extern const Rule k_missing_toleration;
extern const Rule k_missing_prestop;
extern const Rule k_quota_key_ignored;
extern const Rule k_selects_nothing;
extern const Rule k_replicas_under_hpa;
extern const Rule k_breaks_on_restart;

}  // namespace podfit::rules

#include "rules/cluster/table.hpp"

namespace podfit::rules {

std::span<const Rule* const> cluster_rules() {
  static constexpr const Rule* k_rules[] = {
      &k_missing_pdb,
      &k_pdb_blocks_drain,
      &k_replicas_share_a_node,
      &k_anti_affinity_without_spare_node,
      &k_hard_anti_affinity_on_large_pod,
      &k_missing_toleration,
      &k_missing_prestop,
      &k_quota_key_ignored,
      &k_selects_nothing,
      &k_replicas_under_hpa,
      &k_breaks_on_restart,
  };
  return k_rules;
}

}  // namespace podfit::rules

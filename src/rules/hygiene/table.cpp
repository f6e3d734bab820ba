#include "rules/hygiene/table.hpp"

namespace podfit::rules {

std::span<const Rule* const> hygiene_rules() {
  static constexpr const Rule* k_rules[] = {
      &k_unpinned_image,
      &k_missing_readiness_probe,
      &k_missing_liveness_probe,
      &k_identical_probes,
      &k_too_few_replicas,
      &k_hpa_cannot_scale,
      &k_recreate_causes_downtime,
      &k_pdb_keeps_unhealthy_pods,
      &k_missing_headless_service,
      &k_cronjob_without_deadline,
      &k_job_without_ttl,
      &k_missing_config,
      &k_unbounded_empty_dir,
      &k_privileged_container,
      &k_host_path_mount,
      &k_host_port,
      &k_unsafe_sysctl,
      &k_default_account_token,
      &k_secret_in_env,
      &k_missing_network_policy,
  };
  return k_rules;
}

}  // namespace podfit::rules

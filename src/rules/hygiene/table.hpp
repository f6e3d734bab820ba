#pragma once

#include "rules/rule.hpp"

namespace podfit::rules {

extern const Rule k_cronjob_without_deadline;
extern const Rule k_default_account_token;
extern const Rule k_host_path_mount;
extern const Rule k_host_port;
extern const Rule k_hpa_cannot_scale;
extern const Rule k_identical_probes;
extern const Rule k_job_without_ttl;
extern const Rule k_missing_config;
extern const Rule k_missing_headless_service;
extern const Rule k_missing_liveness_probe;
extern const Rule k_missing_network_policy;
extern const Rule k_missing_readiness_probe;
extern const Rule k_pdb_keeps_unhealthy_pods;
extern const Rule k_privileged_container;
extern const Rule k_recreate_causes_downtime;
extern const Rule k_secret_in_env;
extern const Rule k_too_few_replicas;
extern const Rule k_unbounded_empty_dir;
extern const Rule k_unpinned_image;
extern const Rule k_unsafe_sysctl;

}  // namespace podfit::rules

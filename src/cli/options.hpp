#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "loadtest/flags.hpp"
#include "source/api/client.hpp"
#include "source/usage/read.hpp"

namespace podfit::cli {

inline constexpr int k_passed = 0;
inline constexpr int k_findings = 1;
inline constexpr int k_failed = 2;

struct GuardrailOptions {
  std::string out;
  bool overwrite = false;
  std::vector<std::string> only;
  bool enforce = false;
  bool as_rule_file = false;            ///< The alerts are a plain rule file, and no PrometheusRule.
  std::vector<std::string> rule_files;  ///< Existing alert rules to audit.
};

/// The flags of every command.
struct Options {
  std::vector<std::string> paths;
  std::vector<std::string> targets;
  std::vector<std::string> values;
  std::vector<std::string> set;
  std::vector<std::string> set_string;
  std::string release;
  std::string base;
  std::string changed_since;

  std::vector<std::string> clusters;
  api::ClientOptions client;
  bool live = false;
  bool server_dry_run = false;
  std::string max_snapshot_age;
  std::string namespace_name;
  bool all_namespaces = false;
  std::string subject;  ///< The NAME of `why`, the FILE of `snapshot`, or the ID of `rules`.
  std::string scheduler_config;
  std::string instance_types;
  std::optional<double> max_utilization;

  UsageOptions usage;
  GuardrailOptions guardrails;
  loadtest::Flags load;
  std::string top;  ///< Saved `kubectl top nodes` output.
  std::vector<std::string> nodes;
  std::vector<std::string> zones;
  std::vector<std::string> pools;
  std::string upgrade;
  std::int64_t surge = 1;
  bool drain = false;
  bool deleted = false;

  std::optional<std::string> admission_plugins;  ///< Separated by commas. Without it, they are inferred.
  std::string tie_breaks;
  std::string config;
  std::string baseline;
  std::string write_baseline;

  std::vector<std::string> outputs;  ///< Each is `FORMAT` or `FORMAT=FILE`.
  bool explain = false;
  bool verbose = false;
  Severity fail_on = Severity::Error;
  bool fail_on_unknown = false;
  bool no_fixes = false;
  bool write = false;
  bool unsafe = false;
  std::vector<std::string> rules;  ///< The only ones to fix.
};

/// Each returns the exit status.
Result<int> capacity(const Options& options);
Result<int> check(const Options& options);
Result<int> drift(const Options& options);
Result<int> fix(const Options& options);
Result<int> gpu(const Options& options);
Result<int> guardrails(const Options& options);
Result<int> load_test(const Options& options);
Result<int> outage(const Options& options);
Result<int> snapshot(const Options& options);
Result<int> why(const Options& options);
Result<int> rules(const Options& options);

}  // namespace podfit::cli

#include "cli/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/inference.hpp"
#include "analysis/check.hpp"
#include "base/text.hpp"
#include "cli/measured.hpp"
#include "source/config_file.hpp"
#include "source/instance_types.hpp"
#include "source/settings_file.hpp"
#include "source/snapshot.hpp"

namespace podfit::cli {
namespace {

/// A list copied from the API server's own flag may name these too. They are always on, or do nothing to a new pod.
constexpr std::string_view k_accepted_plugins[] = {"CertificateApproval",
                                                   "CertificateSigning",
                                                   "CertificateSubjectRestriction",
                                                   "ClusterTrustBundleAttest",
                                                   "DefaultIngressClass",
                                                   "DefaultStorageClass",
                                                   "DefaultTolerationSeconds",
                                                   "LimitRanger",
                                                   "MutatingAdmissionPolicy",
                                                   "MutatingAdmissionWebhook",
                                                   "NamespaceLifecycle",
                                                   "NodeRestriction",
                                                   "PersistentVolumeClaimResize",
                                                   "PodSecurity",
                                                   "PodTopologyLabels",
                                                   "Priority",
                                                   "ResourceQuota",
                                                   "RuntimeClass",
                                                   "ServiceAccount",
                                                   "StorageObjectInUseProtection",
                                                   "TaintNodesByCondition",
                                                   "ValidatingAdmissionPolicy",
                                                   "ValidatingAdmissionWebhook"};

Result<EnabledPlugins> parse_plugins(std::string_view list) {
  EnabledPlugins plugins;
  for (const auto part : split(list, ',')) {
    const auto name = trim(part);
    if (name.empty() || name == "none" || std::ranges::count(k_accepted_plugins, name) > 0) continue;
    if (std::ranges::count(k_optional_plugins, name) == 0) {
      const std::vector<std::string> known(std::begin(k_optional_plugins), std::end(k_optional_plugins));
      return fail(
          fmt::format("--enable-admission-plugins: {} is not modelled; podfit knows {}", quote(name), abridged(known)));
    }
    plugins.emplace(name);
  }
  return plugins;
}

void assume_plugins(Inputs& inputs) {
  std::vector<std::string> parts;
  for (const auto& [plugin, evidence] : infer_admission_plugins(inputs.cluster)) {
    inputs.settings.plugins.insert(plugin);
    parts.push_back(fmt::format("{} ({})", plugin, evidence));
  }
  if (parts.empty()) return;
  inputs.assumptions.push_back({.rule = "assumed-admission-plugins",
                                .severity = Severity::Note,
                                .message = "the API server is assumed to run " + abridged(parts),
                                .help = "say which it runs with --enable-admission-plugins (or \"none\")"});
}

TieBreaks decode_tie_breaks(const Value& recorded) {
  TieBreaks decoded;
  for (const auto& node : recorded["bindings"].items()) decoded.bindings.emplace_back(node.text());
  for (const auto& pod : recorded["deletions"].items()) decoded.deletions.push_back(pod.str());
  return decoded;
}

Result<> read_simulation_settings(const Options& options, SimulationSettings& settings) {
  settings.keeps_scores = options.explain;
  auto plugins = parse_plugins(options.admission_plugins.value_or(""));
  if (!plugins) return fail(plugins.error());
  settings.plugins = std::move(*plugins);
  if (!options.scheduler_config.empty()) {
    auto config = read_settings_file(options.scheduler_config).and_then(SchedulerConfig::decode);
    if (!config) return fail(config.error());
    settings.scheduler = std::move(*config);
  }
  if (options.tie_breaks.empty()) return {};
  return read_settings_file(options.tie_breaks).map([&](const Value& recorded) {
    settings.tie_breaks = decode_tie_breaks(recorded);
  });
}

/// What decides which findings count.
Result<> read_policy(const Options& options, Inputs& inputs) {
  inputs.config_path = options.config.empty() ? find_config_file() : options.config;
  if (!inputs.config_path.empty()) {
    auto config = read_settings_file(inputs.config_path).and_then(Config::decode);
    if (!config) return fail(config.error());
    inputs.config = std::move(*config);
    inputs.cluster.set_pool_label(Symbol(inputs.config.pool_label));
    inputs.cluster.describe_kinds(inputs.config.kinds);
    inputs.cluster.set_gpu_settings(inputs.config.gpu);
    inputs.settings.node_groups = inputs.config.node_groups;
  }
  if (options.baseline.empty()) return {};
  return read_settings_file(options.baseline).and_then(Baseline::decode).map([&](Baseline baseline) {
    inputs.baseline = std::move(baseline);
  });
}

}  // namespace

Result<> Inputs::read_settings(const Options& options, bool is_live) {
  const auto piped = [](const std::vector<std::string>& paths) { return std::ranges::count(paths, "-"); };
  if (piped(options.paths) + piped(options.clusters) + piped(options.usage.files) > 1)
    return fail("standard input can be read only once");
  is_drawn = std::ranges::any_of(options.outputs, [](const std::string& each) { return each.starts_with("html"); });
  return read_simulation_settings(options, settings)
      .and_then([&] { return read_instance_types(options.instance_types); })
      .and_then([&](Value types) {
        instance_types = std::move(types);
        return read_policy(options, *this);
      })
      .and_then([&] { return source.open(options, is_live); });
}

Result<> Inputs::read_cluster(const Options& options, const Wanted& wanted) {
  if (auto loaded = source.load(wanted, cluster); !loaded) return loaded;
  if (auto settled = settle_instance_types(instance_types, cluster); !settled) return settled;
  assumptions = coverage_findings(cluster, options);
  assumptions.insert(assumptions.end(), source.findings().begin(), source.findings().end());
  if (!options.admission_plugins && wanted.purpose != Wanted::Purpose::Drift) assume_plugins(*this);
  return read_measured_use(options, wanted.change, *this);
}

void Inputs::drop_admission_assumptions() {
  std::erase_if(assumptions, [](const Finding& each) {
    return each.rule == "partial-snapshot" || each.rule == "assumed-admission-plugins";
  });
}

void Inputs::exchange(Side& side) {
  std::swap(manifests, side.manifests);
  std::swap(change, side.change);
  std::swap(settings.delivery, side.delivery);
}

}  // namespace podfit::cli

#include "cli/cluster_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/check.hpp"
#include "base/duration.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "source/api/client.hpp"
#include "source/snapshot_record.hpp"

namespace podfit::cli {
namespace {

constexpr std::string_view k_modelled_version = "1.34";

Result<> check_flags(const Options& options, bool is_live) {
  if (is_live && !options.clusters.empty()) return fail("--live and --cluster both name a cluster; leave one out");
  if (!parse_duration(options.max_snapshot_age)) {
    return fail(fmt::format("--max-snapshot-age: {} is not a duration, such as 90m, 24h or 7d",
                            quote(options.max_snapshot_age)));
  }
  if (is_live) return {};
  if (!options.max_snapshot_age.empty() && options.clusters.empty())
    return fail("--max-snapshot-age needs a snapshot; name one with --cluster");
  const auto& client = options.client;
  const std::pair<std::string_view, bool> flags[] = {{"--kubeconfig", !client.kubeconfig.empty()},
                                                     {"--context", !client.context.empty()},
                                                     {"--as", !client.as_user.empty()},
                                                     {"--as-group", !client.as_groups.empty()}};
  for (const auto& [flag, is_given] : flags) {
    if (!is_given) continue;
    return fail(fmt::format("{} is for a live cluster; {}", flag,
                            options.clusters.empty() ? "add --live" : "it does nothing with --cluster"));
  }
  return {};
}

/// `1.34` for `v1.34.1-eks-113cf36` and `v1.34.1-gke.1829001`.
std::string minor_version(std::string_view version) {
  if (version.starts_with('v')) version.remove_prefix(1);
  const auto dot = version.find('.');
  return std::string(
      version.substr(0, dot == std::string_view::npos ? dot : version.find_first_not_of("0123456789", dot + 1)));
}

Finding forbidden_kinds(const Coverage& coverage) {
  std::map<Coverage::Names, std::vector<std::string>> by_namespaces;
  for (const auto& [kind, namespaces] : coverage.forbidden) by_namespaces[namespaces].push_back(kind);
  std::vector<std::string> parts;
  parts.reserve(by_namespaces.size());
  for (const auto& [namespaces, kinds] : by_namespaces) {
    const std::vector<std::string> names(namespaces.begin(), namespaces.end());
    parts.push_back(join(kinds, ", ") + (names.empty() ? "" : " outside " + abridged(names)));
  }
  return {.rule = "forbidden-kinds",
          .severity = Severity::Note,
          .message = "the account may not read " + join(parts, "; nor "),
          .help =
              "what depends on them is unknown; the ClusterRole in deploy/rbac/read-only.yaml allows all that "
              "podfit reads"};
}

std::optional<Finding> stale_snapshot(const Coverage& coverage, const Options& options) {
  if (options.max_snapshot_age.empty() || options.clusters.empty()) return {};
  Finding finding{.rule = "stale-snapshot", .help = "take a new one: " + own_command("snapshot FILE")};
  if (!coverage.taken_at) {
    finding.message = "the snapshot does not say when it was taken, so it cannot pass --max-snapshot-age";
    return finding;
  }
  if (static_cast<double>(seconds_now() - *coverage.taken_at) <= parse_duration(options.max_snapshot_age)) return {};
  finding.message = fmt::format("the snapshot was taken at {}, which is more than {} ago",
                                format_time(*coverage.taken_at), options.max_snapshot_age);
  return finding;
}

}  // namespace

ClusterSource::ClusterSource() = default;
ClusterSource::~ClusterSource() = default;

Result<> ClusterSource::open(const Options& options, bool is_live) {
  if (auto checked = check_flags(options, is_live); !checked) return checked;
  m_paths = options.clusters;
  m_namespace = options.namespace_name;
  if (!is_live) return {};
  return api::Client::create(options.client).map([&](std::unique_ptr<api::Client> client) {
    m_client = std::move(client);
    if (m_namespace.empty()) m_namespace = m_client->default_namespace();
  });
}

Result<> ClusterSource::load(const Wanted& wanted, Cluster& cluster) {
  if (!m_client) {
    return load_snapshot(m_paths, wanted, cluster).map([&](std::vector<Finding> found) {
      m_findings = std::move(found);
    });
  }
  if (auto loaded = load_live(*m_client, m_namespace, wanted, cluster); !loaded) return loaded;
  return cluster.has_snapshot() || cluster.coverage().forbidden.empty() ? Result<>()
                                                                        : fail(nothing_readable(m_namespace));
}

Error nothing_readable(std::string_view namespace_name) {
  return {
      fmt::format("the account may read nothing that podfit needs, not even in the namespace {}; name another with "
                  "-n, or bind the ClusterRole in deploy/rbac/read-only.yaml",
                  quote(namespace_name))};
}

std::vector<Finding> coverage_findings(const Coverage& coverage) {
  std::vector<Finding> findings;
  if (!coverage.server_version.empty() && minor_version(coverage.server_version) != k_modelled_version) {
    findings.push_back({.rule = "server-version",
                        .severity = Severity::Warning,
                        .message = fmt::format("the server runs Kubernetes {}, and podfit models {}",
                                               coverage.server_version, k_modelled_version),
                        .help = "fields, defaults and messages may differ from what podfit predicts"});
  }
  if (!coverage.forbidden.empty()) findings.push_back(forbidden_kinds(coverage));
  return findings;
}

std::vector<Finding> coverage_findings(const Cluster& cluster, const Options& options) {
  const auto& coverage = cluster.coverage();
  auto findings = coverage_findings(coverage);
  if (auto stale = stale_snapshot(coverage, options)) findings.push_back(std::move(*stale));
  // What podfit's own snapshots lack was forbidden, and is named above.
  if (auto note = partial_snapshot_note(cluster); note && !options.clusters.empty() && !coverage.withholds)
    findings.push_back(std::move(*note));
  return findings;
}

}  // namespace podfit::cli

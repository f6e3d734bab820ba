#include "analysis/why/why.hpp"

#include <unistd.h>

#include <ctime>

#include "base/text.hpp"
#include "cli/assess.hpp"
#include "cli/output.hpp"
#include "remedy/live_fixes.hpp"
#include "report/terminal.hpp"
#include "simulation/simulation.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {
namespace {

/// A snapshot has no current namespace, so there it is all of them unless `-n` names one.
why::Scope scope_of(const Options& options, const ClusterSource& source) {
  return {options.all_namespaces ? "" : source.namespace_name(), options.subject};
}

void show_early(const Cluster& cluster, const why::Scope& scope) {
  const auto evidence = why::first_evidence(cluster, scope);
  if (evidence.empty()) return;
  std::string text;
  for (const auto line : split(evidence, '\n')) text += printable(line) + '\n';
  text.pop_back();
  static_cast<void>(write_stream(STDERR_FILENO, text));
}

}  // namespace

Result<int> why(const Options& options) {
  Inputs inputs;
  const bool is_live = options.clusters.empty();
  if (auto read = inputs.read_settings(options, is_live); !read) return fail(read.error());
  if (auto checked = check_outputs(options, inputs); !checked) return fail(checked.error());
  const auto scope = scope_of(options, inputs.source);
  const Wanted wanted{.purpose = Wanted::Purpose::Why,
                      .namespace_name = scope.namespace_name,
                      .on_namespace = [&](const Cluster& partial) { show_early(partial, scope); }};
  if (auto read = inputs.read_cluster(options, wanted); !read) return fail(read.error());
  auto& cluster = inputs.cluster;
  const auto workloads = why::find_workloads(cluster, scope);
  if (!workloads) return fail(workloads.error());

  std::vector<ObjectOutcome> replayed;
  {
    const Cluster::Fork fork(cluster);
    replayed = simulate(cluster, why::Replay::prepare(cluster, *workloads, inputs.settings).objects, inputs.settings);
  }
  CheckResult result;
  result.question = CheckResult::Question::Why;
  const auto now = is_live ? std::optional<std::int64_t>(std::time(nullptr)) : cluster.coverage().taken_at;
  const auto shares = why::explain({cluster, inputs.settings, scope, *workloads, replayed, now}, result);
  apply_policy(inputs, result);
  if (!options.no_fixes) {
    const Cluster::Fork fork(cluster);
    const auto replay = why::Replay::prepare(cluster, *workloads, inputs.settings);
    attach_live_fixes({cluster, inputs.settings, replay.objects, replayed}, replay, *workloads, result);
  }
  why::conclude(shares, scope, result);
  const auto files = seal(result, inputs);
  return write_reports(result, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli

#include "analysis/why/why.hpp"

#include <algorithm>
#include <ctime>

#include "base/text.hpp"
#include "cli/assess.hpp"
#include "cli/one_cluster.hpp"
#include "cli/tell.hpp"
#include "remedy/live_fixes.hpp"
#include "report/terminal.hpp"
#include "simulation/simulation.hpp"

namespace podfit::cli {
namespace {

/// A snapshot has no current namespace, so there it is all of them unless `-n` names one.
why::Scope scope_of(const Options& options, const ClusterSource& source) {
  return {options.all_namespaces ? "" : source.namespace_name(), options.subject};
}

/// Rights in one namespace are usual here, and the whole list of what they leave out would bury the answer.
void shorten_forbidden_kinds(Inputs& inputs, const why::Scope& scope) {
  const auto note = std::ranges::find(inputs.assumptions, "forbidden-kinds", &Finding::rule);
  const auto& coverage = inputs.cluster.coverage();
  if (note == inputs.assumptions.end() || scope.namespace_name.empty()) return;
  std::vector<std::string> kinds;
  for (const auto* kind : {"Node", "Event", "LimitRange", "ResourceQuota", "MutatingWebhookConfiguration"}) {
    if (coverage.hides(kind, scope.namespace_name)) kinds.emplace_back(kind);
  }
  const auto telling = kinds.size();
  for (const auto& [kind, allowed] : coverage.forbidden) {
    if (!allowed.contains(scope.namespace_name) && std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
  }
  if (kinds.empty()) return;
  note->message = "the account may not read " + abridged(kinds, std::max<std::size_t>(telling, 4));
  if (coverage.hides("Pod")) note->message += "; nor the pods of other namespaces";
}

void show_early(const Cluster& cluster, const why::Scope& scope) {
  const auto evidence = why::first_evidence(cluster, scope);
  if (evidence.empty()) return;
  std::string text;
  for (const auto line : split(evidence, '\n')) text += printable(line) + '\n';
  text.pop_back();
  tell(text);
}

/// Whether a pod that is found to stay Pending gets a new node in the simulation. No fix may count on that node.
bool counts_on_idle_autoscaler(std::span<const ObjectOutcome> replayed, const CheckResult& result) {
  for (std::size_t slot = 0; slot < replayed.size(); ++slot) {
    const auto& expected = replayed[slot].workload;
    const auto& found = result.outcomes[slot].workload;
    if (expected && expected->unscaled && found && found->verdict == Verdict::Pending) return true;
  }
  return false;
}

Result<CheckResult> ask_why(Inputs& inputs, const Options& options) {
  const auto scope = scope_of(options, inputs.source);
  const Wanted wanted{.purpose = Wanted::Purpose::Why,
                      .namespace_name = scope.namespace_name,
                      .on_namespace = [&](const Cluster& partial) { show_early(partial, scope); }};
  if (auto read = inputs.read_cluster(options, wanted); !read) return fail(read.error());
  auto& cluster = inputs.cluster;
  const auto workloads = why::find_workloads(cluster, scope);
  if (!workloads) return fail(workloads.error());

  why::imitate_webhooks(cluster, *workloads, inputs.settings);
  const auto replay_all = [&] {
    const Cluster::Fork fork(cluster);
    return simulate(cluster, why::Replay::prepare(cluster, *workloads, inputs.settings).objects, inputs.settings);
  };
  auto replayed = replay_all();
  CheckResult result;
  result.question = CheckResult::Question::Why;
  start_node_map(inputs, result);
  const auto now =
      options.clusters.empty() ? std::optional<std::int64_t>(std::time(nullptr)) : cluster.coverage().taken_at;
  const auto shares = why::explain({cluster, inputs.settings, scope, *workloads, replayed, now}, result);
  why::note_blind_spots(cluster, scope, *workloads, result);
  shorten_forbidden_kinds(inputs, scope);
  apply_policy(inputs, result);
  if (!options.no_fixes) {
    if (counts_on_idle_autoscaler(replayed, result)) {
      inputs.settings.scales = false;
      replayed = replay_all();
    }
    const Cluster::Fork fork(cluster);
    const auto replay = why::Replay::prepare(cluster, *workloads, inputs.settings);
    attach_live_fixes({cluster, inputs.settings, replay.objects, replayed}, replay, *workloads, result);
  }
  why::conclude(shares, scope, result);
  return result;
}

}  // namespace

Result<int> why(const Options& options) {
  return answer_for_cluster(options, [&](Inputs& inputs) { return ask_why(inputs, options); });
}

}  // namespace podfit::cli

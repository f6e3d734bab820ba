#include "analysis/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "analysis/unevaluated.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "simulation/sync_plan.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_lacks_pods = "; it lacks pods too, so its nodes are taken to be empty";

Finding about(const ObjectOutcome& outcome, std::string rule, Severity severity, std::string_view text) {
  const auto name = name_of(outcome.applied.manifest);
  return {std::move(rule), severity, fmt::format("{}: {}", name.str(), text), name};
}

std::string fate(const Victim& victim) {
  if (!victim.has_controller) return "no controller replaces it";
  if (!victim.replacement_node.empty()) return "its replacement runs on " + victim.replacement_node.str();
  return victim.is_settled ? "its replacement finds no node" : "its controller replaces it";
}

Finding preemption_finding(const ObjectOutcome& outcome) {
  constexpr std::size_t k_most_rows = 12;
  const auto& workload = *outcome.workload;
  std::vector<std::string> names;
  Detail table;
  auto victims = workload.victims;
  std::ranges::stable_partition(victims, [](const Victim& victim) { return victim.replacement_node.empty(); });
  for (const auto& victim : victims) {
    names.push_back(victim.name);
    if (table.rows.size() < k_most_rows)
      table.rows.push_back({victim.name, fmt::format("is evicted from {}; {}", victim.node.text(), fate(victim))});
  }
  if (names.size() > k_most_rows)
    table.rows.push_back({fmt::format("{} more", names.size() - k_most_rows), "-o json lists them all"});
  auto finding = about(outcome, "preempts-pods", Severity::Warning, "preempts " + abridged(names));
  const auto& spec = workload.pod["spec"];
  add_label(finding,
            {spec["priorityClassName"].span(), fmt::format("priority {} outranks them", spec["priority"].text())});
  if (finding.labels.empty()) add_label(finding, name_label(outcome.applied.manifest));
  finding.details.push_back(std::move(table));
  return finding;
}

Finding security_warning(const ObjectOutcome& outcome, const Refusal& warning) {
  auto finding = about(outcome, "pod-security-warning", Severity::Warning,
                       "its pods break the Pod Security level that the namespace warns of");
  for (const auto& [at, text] : warning.culprits) add_label(finding, {at.span(), text});
  if (finding.labels.empty()) add_label(finding, name_label(outcome.applied.manifest));
  finding.kubernetes_message = warning.message;
  finding.details.push_back({"Kubernetes will warn: " + warning.message, warning.facts});
  return finding;
}

void report_dry_run(const ObjectOutcome& outcome, std::vector<Finding>& findings) {
  const auto& workload = *outcome.workload;
  const auto& [is_answered, differences, skipped] = workload.dry_run;
  if (!differences.empty()) {
    findings.push_back(about(outcome, "dry-run-differs", Severity::Warning,
                             "the server's admission differs from podfit's own, and is the one that counts"));
    findings.back().details.push_back({"In the dry run of its pod:", differences});
  } else if (!skipped.empty() && std::ranges::count(workload.unknowns, skipped) == 0) {
    findings.push_back(
        about(outcome, "not-evaluated", Severity::Note, "podfit's own admission stands, with no dry run: " + skipped));
    findings.back().key = "dry run";
  } else {
    return;
  }
  add_label(findings.back(), name_label(outcome.applied.manifest));
}

void predict(const ObjectOutcome& outcome, const Cluster& cluster, std::vector<Finding>& findings) {
  if (!outcome.workload) {
    if (!outcome.applied.refusals.empty()) findings.push_back(refusal_finding(outcome, cluster));
    return;
  }
  const auto& workload = *outcome.workload;
  if (workload.verdict == Verdict::Invalid || workload.verdict == Verdict::Rejected)
    findings.push_back(refusal_finding(outcome, cluster));
  if (workload.verdict == Verdict::Pending) findings.push_back(pending_finding(outcome, cluster));
  if (workload.verdict == Verdict::ScalesUp) {
    findings.push_back(about(outcome, "scales-up", Severity::Note, "it runs once " + describe_scale_ups(workload)));
    add_label(findings.back(), name_label(outcome.applied.manifest));
  }
  if (!workload.victims.empty()) findings.push_back(preemption_finding(outcome));
  for (const auto& warning : workload.warnings) findings.push_back(security_warning(outcome, warning));
  report_dry_run(outcome, findings);
  if (workload.verdict != Verdict::Unknown || workload.unknowns.empty() || is_held_back(workload)) return;
  findings.push_back(about(outcome, "not-evaluated", Severity::Note, join(workload.unknowns, "; ")));
  add_label(findings.back(), name_label(outcome.applied.manifest));
}

Finding no_nodes_note(const Cluster& cluster) {
  Finding note{.rule = "not-evaluated", .severity = Severity::Note};
  if (!cluster.has_snapshot()) {
    note.message = "no nodes were given";
    note.help =
        "add --live, or save the cluster with " + own_command("snapshot FILE") + " and pass that with --cluster";
  } else if (cluster.coverage().withholds) {
    note.message = "the cluster has no nodes";
  } else {
    note.message = "the snapshot has no nodes";
    note.help =
        "--cluster takes what the cluster holds now, with its Nodes; " + own_command("snapshot FILE") + " saves that";
  }
  note.message += ", so scheduling was not checked";
  return note;
}

}  // namespace

const std::string_view k_snapshot_command =
    "kubectl get namespaces,nodes,pods,serviceaccounts,services,limitranges,resourcequotas,priorityclasses,"
    "runtimeclasses,storageclasses,persistentvolumes,persistentvolumeclaims,csinodes,csidrivers,csistoragecapacities,"
    "volumeattachments,deployments,replicasets,replicationcontrollers,statefulsets,daemonsets,controllerrevisions,jobs,"
    "cronjobs,poddisruptionbudgets,horizontalpodautoscalers,networkpolicies -A -o json > snapshot.json";

std::vector<Finding> predictions(const std::vector<ObjectOutcome>& outcomes, const Cluster& cluster) {
  std::vector<Finding> findings;
  for (std::size_t slot = 0; slot < outcomes.size(); ++slot) {
    const auto first = findings.size();
    predict(outcomes[slot], cluster, findings);
    for (auto& finding : std::span(findings).subspan(first)) finding.slot = slot;
  }
  for (auto& note : unevaluated_policies(outcomes)) findings.push_back(std::move(note));
  const auto is_unknown = [](const ObjectOutcome& each) {
    return each.workload && each.workload->verdict == Verdict::Unknown;
  };
  if (cluster.nodes().size() == 0 && !cluster.coverage().hides("Node") && std::ranges::any_of(outcomes, is_unknown))
    findings.push_back(no_nodes_note(cluster));
  return findings;
}

void leave_pods_unsaid(Finding& finding) {
  if (finding.message.ends_with(k_lacks_pods)) finding.message.resize(finding.message.size() - k_lacks_pods.size());
}

std::optional<Finding> partial_snapshot_note(const Cluster& cluster) {
  const auto missing = cluster.missing_kinds();
  if (missing.empty()) return std::nullopt;
  auto message = fmt::format("the snapshot lacks the {} {}, so those that the change names are assumed to exist",
                             missing.size() == 1 ? "kind" : "kinds", abridged(missing));
  if (!cluster.saw("Pod") && cluster.saw("Node")) message += k_lacks_pods;
  return Finding{.rule = "partial-snapshot",
                 .severity = Severity::Note,
                 .message = message,
                 .help = "take a whole one with " + own_command("snapshot FILE") +
                         ", or with: " + std::string(k_snapshot_command)};
}

}  // namespace podfit

#include "document/json.hpp"

#include "autoscaler/autoscaler.hpp"
#include "model/kinds.hpp"
#include "report/json_parts.hpp"
#include "report/layers.hpp"
#include "report/report.hpp"
#include "rules/catalogue.hpp"

namespace podfit {
namespace {

Value location(const Span& span) {
  if (!span) return Value::null();
  const auto [line, column] = span.file->position(span.begin);
  return Value::object(
      {{"file", Value::string(span.file->name())}, {"line", count_json(line)}, {"column", count_json(column)}});
}

Value fix_json(const Fix& fix) {
  return Value::object({{"title", Value::string(fix.title)},
                        {"safety", Value::string(fix.safe ? "safe" : "unsafe")},
                        {"verified", Value::boolean(fix.verified)},
                        {"result", Value::string(fix.result)},
                        {"risk", text_or_null(fix.risk)},
                        {"diff", text_or_null(fix.diff)},
                        {"obstacle", text_or_null(fix.obstacle)},
                        {"commands", array_of(fix.commands, Value::string)},
                        {"manifest", text_or_null(fix.manifest)},
                        {"patch", text_or_null(fix.patch)}});
}

Value repair_json(const RepairSummary& repair) {
  return Value::object({{"written", Value::boolean(repair.is_written)},
                        {"fixes", array_of(repair.fixes, fix_json)},
                        {"diff", Value::string(repair.diff)},
                        {"refusals", array_of(repair.refusals, Value::string)}});
}

Value finding_json(const Finding& finding) {
  const auto label_json = [](const Label& label) {
    return Value::object({{"location", location(label.span)}, {"text", Value::string(label.text)}});
  };
  const auto row_json = [](const Detail::Row& row) {
    return Value::object({{"subject", Value::string(row.subject)}, {"text", Value::string(row.text)}});
  };
  const auto detail_json = [&](const Detail& detail) {
    return Value::object({{"text", Value::string(detail.text)}, {"rows", array_of(detail.rows, row_json)}});
  };
  return Value::object({{"rule", Value::string(finding.rule)},
                        {"severity", Value::string(to_string(finding.severity))},
                        {"message", Value::string(finding.message)},
                        {"object", finding.object ? Value::object(identity(*finding.object)) : Value::null()},
                        {"location", location(finding.labels.empty() ? Span() : finding.labels.front().span)},
                        {"target", text_or_null(finding.target)},
                        {"kubernetesMessage", text_or_null(finding.kubernetes_message)},
                        {"labels", array_of(finding.labels, label_json)},
                        {"details", array_of(finding.details, detail_json)},
                        {"help", text_or_null(finding.help)},
                        {"controls", array_of(find_rule(finding.rule)->rule->controls, Value::string)},
                        {"fixes", array_of(finding.fixes, fix_json)}});
}

Value partial_gang_json(const PartialGang& gang) {
  auto held = Value::object();
  for (const auto& [resource, amount] : gang.held) held = held.with(resource, Value::string(amount.str()));
  return Value::object({{"name", text_or_null(gang.name)},
                        {"size", Value::integer(gang.size)},
                        {"placed", Value::integer(gang.placed)},
                        {"holds", held}});
}

Value workload_json(const ObjectOutcome& outcome, bool explain) {
  const auto& workload = *outcome.workload;
  const auto placement_json = [](const Placement& each) {
    return Value::object({{"pod", Value::string(each.pod)}, {"node", Value::string(each.node.text())}});
  };
  auto members = identity(name_of(outcome.applied.manifest));
  members.insert(members.end(),
                 {{"verdict", Value::string(to_string(workload.verdict))},
                  {"desired", Value::integer(workload.desired)},
                  {"scheduled", Value::integer(workload.scheduled)},
                  {"pending", Value::integer(workload.pending)},
                  {"updatedPods", Value::integer(workload.updated_pods)},
                  {"oldPods", Value::integer(workload.old_pods)},
                  {"message", text_or_null(workload.message)},
                  {"placements", array_of(workload.placements, placement_json)},
                  {"preempts", array_of(workload.victims, [](const Victim& each) { return Value::string(each.name); })},
                  {"blockers", array_of(workload.diagnosis.blockers, blocker_json)}});
  const auto scale_up_json = [](const ScaleUp& each) {
    return Value::object({{"autoscaler", Value::string(each.autoscaler)},
                          {"pool", text_or_null(each.pool)},
                          {"instanceType", text_or_null(each.type)},
                          {"count", Value::integer(each.count)}});
  };
  const auto answer_json = [](const std::shared_ptr<const autoscaler::Answer>& each) {
    return Value::object({{"autoscaler", Value::string(each->autoscaler)}, {"message", text_or_null(each->message)}});
  };
  const auto& most = workload.at_maximum;
  members.insert(members.end(),
                 {{"scaleUps", array_of(workload.scale_ups, scale_up_json)},
                  {"autoscalerRefusals", array_of(workload.answers, answer_json)},
                  {"atMaximum", most ? Value::object({{"replicas", Value::integer(most->replicas)},
                                                      {"running", Value::integer(most->running)},
                                                      {"verdict", Value::string(to_string(most->verdict))}})
                                     : Value::null()}});
  const auto role_json = [](const RoleOutcome& role) {
    return Value::object({{"name", text_or_null(role.name)},
                          {"desired", Value::integer(role.desired)},
                          {"running", Value::integer(role.running)}});
  };
  members.insert(members.end(), {{"roles", array_of(workload.roles, role_json)},
                                 {"partialGroups", array_of(workload.partial_gangs, partial_gang_json)}});
  if (explain) {
    std::vector<Member> scores;
    scores.reserve(workload.scores.size());
    for (const auto& [node, total] : workload.scores) scores.push_back({node.str(), Value::integer(total)});
    members.insert(members.end(), {{"pod", workload.pod ? workload.pod : Value::null()},
                                   {"layers", layers_json(outcome)},
                                   {"scores", Value::object(std::move(scores))}});
  }
  return Value::object(std::move(members));
}

Value cause_json(const RootCause& cause) {
  const auto name_json = [](const ObjectName& name) { return Value::object(identity(name)); };
  return Value::object({{"summary", Value::string(cause.summary)},
                        {"cause", Value::string(cause.cause)},
                        {"pods", Value::integer(cause.pods)},
                        {"workloads", array_of(cause.workloads, name_json)},
                        {"findings", array_of(cause.findings, count_json)}});
}

Value target_json(const TargetSummary& target) {
  constexpr std::string_view k_states[] = {"checked", "unchanged", "not-evaluated"};
  return Value::object(
      {{"name", text_or_null(target.name)},
       {"state", Value::string(k_states[static_cast<int>(target.state)])},
       {"objects", count_json(target.outcomes)},
       {"snapshotAgeSeconds", target.snapshot_age ? Value::integer(*target.snapshot_age) : Value::null()}});
}

/// Missing unless podfit itself read the cluster, now or for a snapshot.
Value snapshot_json(const CheckResult& result) {
  const auto& coverage = result.coverage;
  if (coverage.server_version.empty() && !coverage.taken_at) return {};
  const auto kind_json = [](const auto& entry) { return Value::string(entry.first); };
  return Value::object({{"live", Value::boolean(!coverage.taken_at)},
                        {"context", text_or_null(coverage.context)},
                        {"serverVersion", text_or_null(coverage.server_version)},
                        {"ageSeconds", result.snapshot_age ? Value::integer(*result.snapshot_age) : Value::null()},
                        {"forbiddenKinds", array_of(coverage.forbidden, kind_json)}});
}

}  // namespace

std::vector<Member> identity(const ObjectName& name) {
  return {{"apiVersion", Value::string(name.api_version)},
          {"kind", Value::string(name.kind)},
          {"namespace", text_or_null(name.namespace_name)},
          {"name", Value::string(name.name)}};
}

Value blocker_json(const Blocker& blocker) {
  const auto reason_json = [](const Cause& cause) {
    return Value::object({{"plugin", Value::string(cause.plugin)}, {"detail", Value::string(cause.detail)}});
  };
  return Value::object({{"nodes", array_of(blocker.nodes, [](Symbol node) { return Value::string(node.text()); })},
                        {"reasons", array_of(blocker.causes, reason_json)}});
}

Value report_json(const CheckResult& result, const ReportOptions& options) {
  std::vector<Value> workloads;
  const auto targets = target_names(result);
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& outcome = result.outcomes[slot];
    if (outcome.workload)
      workloads.push_back(workload_json(outcome, options.explain).with("target", text_or_null(targets[slot])));
  }
  auto report = Value::object({{"schemaVersion", Value::integer(1)},
                               {"findings", array_of(result.findings, finding_json)},
                               {"ignored", Value::integer(result.ignored)},
                               {"baselined", Value::integer(result.baselined)}});
  if (result.question != CheckResult::Question::Drift)
    report = report.with("workloads", Value::array(std::move(workloads)));
  if (result.question == CheckResult::Question::Why)
    report = report.with("causes", array_of(result.causes, cause_json));
  if (result.question != CheckResult::Question::Why) {
    const auto name_json = [](const ObjectName& name) { return Value::object(identity(name)); };
    report = report.with("inBase", Value::integer(result.in_base))
                 .with("skippedFiles", Value::integer(result.skipped_files))
                 .with("pruned", array_of(result.pruned, name_json))
                 .with("targets", array_of(result.targets, target_json));
  }
  for (const auto& [key, value] : result.extra.members()) report = report.with(key, value);
  return report.with("repair", result.repair ? repair_json(*result.repair) : Value())
      .with("snapshot", snapshot_json(result));
}

std::string json_report(const CheckResult& result, const ReportOptions& options) {
  return to_indented_json(report_json(result, options));
}

}  // namespace podfit

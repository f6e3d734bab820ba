#include "cli/measured.hpp"

#include "analysis/gpu/survey.hpp"
#include "analysis/gpu/usage_findings.hpp"
#include "base/text.hpp"
#include "remedy/commands.hpp"
#include "remedy/describe.hpp"
#include "report/gpu_usage.hpp"
#include "rules/gpu/measured.hpp"
#include "rules/gpu/table.hpp"

namespace podfit::cli {
namespace {

double first_threshold(const Inputs& inputs, const Rule& rule) {
  return inputs.config.thresholds_of(rule).front().value;
}

gpu::UsageLimits usage_limits(const Inputs& inputs) {
  return {first_threshold(inputs, rules::k_gpu_overdeclared), first_threshold(inputs, rules::k_gpu_contention)};
}

gpu::Measurements measurements_of(const Inputs& inputs, std::span<const gpu::NodeLedger> ledgers) {
  return gpu::measure(inputs.cluster, ledgers, inputs.measured ? &*inputs.measured : nullptr,
                      first_threshold(inputs, rules::k_gpu_headroom), inputs.is_drawn);
}

/// A bare pod's resources cannot be patched, so it gets only the words.
Fix live_redeclaration(const Cluster& cluster, const gpu::MeasuredWorkload& workload) {
  const auto& [api_version, kind, home, name] = workload.tenant->workload;
  const auto is_fixed = kind == "Pod" || kind == "Job";
  const auto object = is_fixed ? Value() : cluster.objects().find(qualified_kind(api_version, kind), home, name);
  const auto candidate = gpu::redeclaration(cluster, workload, object, 0);
  auto fix = describe_cure(candidate);
  for (const auto& each : candidate.edits) fix.commands.push_back(patch_command(object, each.edits));
  return fix;
}

}  // namespace

Result<> read_measured_use(const Options& options, std::span<const Value> change, Inputs& inputs) {
  if (options.usage.empty())
    return options.usage.since.empty() ? Result<>() : fail("--since needs --prometheus or --usage");
  UsageNeeds needs{gpu::occupancy_of(gpu::ledgers(inputs.cluster)), !change.empty()};
  for (const auto& object : change) needs.namespaces.insert(object["metadata"]["namespace"].str());
  needs.namespaces.erase("");
  return read_usage(options.usage, needs).map([&](usage::Observations read) { inputs.measured = std::move(read); });
}

void report_measured_use(const Inputs& inputs, const Options& options, CheckResult& result) {
  const auto& shown = result.gpu->nodes;
  const bool picks_nodes = !options.nodes.empty() || !options.pools.empty();
  const bool is_whole = !picks_nodes && options.namespace_name.empty();
  // What is not shown still counts as evidence.
  const auto measurements = std::make_shared<gpu::Measurements>(
      is_whole ? measurements_of(inputs, shown) : measurements_of(inputs, gpu::ledgers(inputs.cluster)));
  if (!is_whole) measurements->narrow(shown, picks_nodes, options.namespace_name);
  std::map<std::string, const gpu::MeasuredWorkload*> curable;
  for (const auto& workload : measurements->workloads) {
    if (workload.can_redeclare()) curable[workload.name()] = &workload;
  }
  for (auto& finding : result.findings) {
    if (finding.rule != "gpu-memory-undeclared" || !finding.object) continue;
    if (const auto* workload = find_in(curable, finding.object->str()))
      finding.fixes.push_back(live_redeclaration(inputs.cluster, **workload));
  }
  for (auto& each : gpu::usage_findings(*measurements, usage_limits(inputs))) {
    if (each.workload != nullptr) each.finding.fixes.push_back(live_redeclaration(inputs.cluster, *each.workload));
    result.has_unknowns = result.has_unknowns || each.finding.rule == "not-evaluated";
    result.findings.push_back(std::move(each.finding));
  }
  const auto members = gpu_usage_json(*measurements);
  for (const auto& [key, value] : members.members()) result.extra = result.extra.with(key, value);
  const auto measured =
      std::ranges::count_if(measurements->pods, [](const gpu::MeasuredPod& pod) { return pod.use.has_value(); });
  if (inputs.measured) result.conclusion += "; " + counted(measured, "pod") + " measured";
  if (!measurements->tests.empty()) result.conclusion += ", " + counted(std::ssize(measurements->tests), "load test");
  result.gpu_use = measurements;
}

void check_measured_use(const Inputs& inputs, CheckResult& result) {
  if (!inputs.measured) return;
  gpu::check_against_use(inputs.cluster, measurements_of(inputs, gpu::ledgers(inputs.cluster)), usage_limits(inputs),
                         result);
}

}  // namespace podfit::cli

#include "report/guardrails.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "analysis/guardrails/plan.hpp"
#include "base/shell.hpp"
#include "base/text.hpp"
#include "cli/alerts.hpp"
#include "cli/assess.hpp"
#include "cli/guardrail_folder.hpp"
#include "cli/output.hpp"
#include "report/json_parts.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {
namespace {

using guardrails::Guardrail;

Result<guardrails::Groups> chosen_groups(const Options& options) {
  const auto& own = options.guardrails;
  guardrails::Groups groups;
  for (const auto& name : own.only) {
    if (std::ranges::count(guardrails::k_groups, name) == 0) {
      const std::vector<std::string> known(std::begin(guardrails::k_groups), std::end(guardrails::k_groups));
      return fail(fmt::format("--only: unknown group {}; the groups are {}", quote(name), join(known, ", ")));
    }
    groups.insert(name);
  }
  // kubectl cannot read a rule file, and Prometheus cannot read manifests.
  const bool prints_rule_file = own.as_rule_file && own.out.empty() && !prints_data(options);
  const auto is_of_alerts = [](std::string_view name) { return name == "alerts" || name == "audit"; };
  if (!groups.empty()) {
    if (prints_rule_file && groups.contains("alerts") && !std::ranges::all_of(groups, is_of_alerts))
      return fail(
          "--rule-file: a rule file cannot share standard output with manifests; add --out, or use --only alerts");
    return groups;
  }
  for (const auto name : guardrails::k_groups) {
    if (prints_rule_file ? is_of_alerts(name) : options.namespace_name.empty() || guardrails::is_for_namespaces(name))
      groups.emplace(name);
  }
  return groups;
}

Result<guardrails::Plan> plan_all(const Options& options, const guardrails::Groups& groups, Inputs& inputs) {
  auto plan = guardrails::plan_objects(
      inputs.cluster, inputs.settings,
      {groups, options.namespace_name, options.guardrails.enforce, !options.guardrails.only.empty()});
  if (!plan || (!groups.contains("alerts") && !groups.contains("audit"))) return plan;
  return plan_alerts(options, inputs, groups.contains("alerts"), groups.contains("audit"))
      .map([&](guardrails::Plan all) {
        guardrails::append(all, std::move(*plan));
        return all;
      });
}

std::string tally_of(const guardrails::Plan& plan) {
  const auto present = std::ranges::count_if(plan.omissions, &guardrails::Omission::is_present);
  return fmt::format("{}; {} already there, {} left out", counted(std::ssize(plan.guardrails), "guardrail"), present,
                     std::ssize(plan.omissions) - present);
}

/// One step for each script, in the place of all its commands.
std::vector<Guardrail> as_scripts(const std::vector<Guardrail>& by_hand, const std::filesystem::path& folder) {
  std::map<std::string, std::int64_t> counts;
  for (const auto& each : by_hand) counts[each.file] += std::ssize(each.commands);
  std::vector<Guardrail> steps;
  steps.reserve(counts.size());
  for (const auto& [file, count] : counts) {
    auto why =
        fmt::format("Once the manifests are applied, read this script of {}, and run it:", counted(count, "command"));
    steps.push_back({{}, file, std::move(why), {}, false, {"sh -- " + shell_word((folder / file).string())}});
  }
  return steps;
}

Result<> deliver_guardrails(const guardrails::Plan& plan, CheckResult& result, const Options& options) {
  const auto& own = options.guardrails;
  std::vector<Guardrail> printed;
  std::vector<Guardrail> by_hand;
  for (const auto& each : plan.guardrails)
    (each.is_object || each.group == "alerts" ? printed : by_hand).push_back(each);
  result.conclusion = tally_of(plan);
  result.extra = guardrails_json(plan);
  if (!own.out.empty()) {
    const auto paths = write_guardrails(own.out, plan.guardrails, own.overwrite);
    if (!paths) return fail(paths.error());
    result.conclusion += fmt::format("; wrote {} in {}", counted(std::ssize(*paths), "file"), own.out);
    by_hand = as_scripts(by_hand, own.out);
    result.extra = result.extra.with("written", array_of(*paths, Value::string));
  } else if (!prints_data(options)) {
    if (auto written = write_stream(STDOUT_FILENO, guardrails_yaml(printed)); !written) return written;
  }
  const auto text = [&](const ReportOptions& style) { return guardrails_text(plan, by_hand, result, style); };
  return write_reports(result, options,
                       {.command = "guardrails", .formats = {{"text", text}}, .prints_manifests = true});
}

}  // namespace

Result<int> guardrails(const Options& options) {
  const auto groups = chosen_groups(options);
  if (!groups) return fail(groups.error());
  // --prometheus is asked only what it has, and for no measured use. The rules to audit are inputs too.
  auto reading = options;
  reading.usage = {};
  auto guarded = options;
  guarded.usage.files = options.guardrails.rule_files;
  Inputs inputs;
  auto plan = inputs.read_settings(options, options.clusters.empty())
                  .and_then([&] { return check_outputs(guarded, inputs); })
                  .and_then([&] {
                    return inputs.read_cluster(reading, {.namespace_name = options.namespace_name,
                                                         .with_devices = true,
                                                         .with_alerts = true,
                                                         .with_operator_pods = true});
                  })
                  .and_then([&] { return plan_all(options, *groups, inputs); });
  if (!plan) return fail(plan.error());

  CheckResult result;
  result.findings = std::move(plan->findings);
  inputs.config.sets.emplace("default");
  apply_policy(inputs, result);
  const auto files = seal(result, inputs);
  return deliver_guardrails(*plan, result, options).map([&] { return exit_status(result, options); });
}

}  // namespace podfit::cli

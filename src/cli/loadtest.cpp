#include <fmt/core.h>

#include <algorithm>

#include "analysis/load_findings.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/tell.hpp"
#include "loadtest/interruption.hpp"
#include "loadtest/result_file.hpp"
#include "loadtest/run.hpp"
#include "report/load_test.hpp"
#include "report/terminal.hpp"
#include "source/paths.hpp"

namespace podfit::cli {
namespace {

void tell_of_load(std::string_view line) { tell(printable(line) + '\n'); }

void tell_of_load_step(const usage::LoadTest& test, const usage::LoadStep& step, const std::string& complaint) {
  tell_of_load(load_step_text(test, step));
  if (!complaint.empty()) tell_of_load("  the server said: " + complaint);
}

/// A long test must not end in a report that cannot be written.
Result<> check_load_outputs(const Options& options) {
  if (auto checked = check_outputs(options, Inputs()); !checked) return checked;
  const auto& flags = options.load;
  for (const auto& flag : options.outputs) {
    const auto file = flag.substr(std::min(flag.find('='), flag.size() - 1) + 1);
    if (file.empty() || file == "-") continue;
    for (const auto& other : {flags.save, flags.body_file, flags.token_file, flags.authority_file}) {
      if (!other.empty() && real(other) == real(file))
        return fail(fmt::format("-o: {} is named by another flag too, and will not be overwritten", file));
    }
    if (auto writable = loadtest::check_writable(file); !writable) return writable;
  }
  return {};
}

int load_exit_status(const std::vector<Finding>& findings) {
  int status = k_passed;
  for (const auto& finding : findings) {
    if (finding.severity != Severity::Error) continue;
    if (finding.rule != k_load_test_incomplete) return k_findings;
    status = k_failed;
  }
  return status;
}

Result<LoadReport> measure_load(const loadtest::Flags& flags) {
  const auto opened = loadtest::open_sampler(flags.sampler);
  if (!opened) return fail(opened.error());
  auto* const sampler = opened->sampler.get();
  auto plan = loadtest::plan_of(flags, sampler != nullptr ? sampler->staleness() : 0);
  if (!plan) return fail(plan.error());
  if (sampler == nullptr && !flags.declared.empty())
    return fail("--declared cannot be checked, since GPU memory would not be measured: " + opened->why_none);

  tell_of_load("Load test; Ctrl-C stops it and keeps the results so far");
  for (const auto& line : plan->describe()) tell_of_load("  " + line);
  tell_of_load(sampler != nullptr ? "  GPU readings from " + sampler->name() : "  GPU memory will not be measured");
  auto outcome = loadtest::run_load_test(std::move(*plan), sampler, tell_of_load_step);
  if (!outcome) return fail(outcome.error());
  tell_of_load("");
  if (sampler == nullptr && !opened->why_none.empty()) outcome->remarks.push_back(opened->why_none);
  return LoadReport{outcome->test, load_findings(outcome->test), std::move(outcome->remarks)};
}

Result<> write_load_reports(const LoadReport& report, const Options& options) {
  auto result = load_test_result(report);
  result.question = CheckResult::Question::Gpu;
  result.conclusion = counted(std::ssize(report.test.steps), "step") + " of load";
  OwnReports own{.command = "loadtest"};
  own.formats["text"] = [&](const ReportOptions& style) { return load_test_text(report, style); };
  return write_reports(result, options, own);
}

}  // namespace

Result<int> load_test(const Options& options) {
  if (const auto checked = check_load_outputs(options); !checked) return fail(checked.error());
  std::optional<loadtest::ResultFile> file;
  if (!options.load.save.empty()) {
    auto reserved = loadtest::ResultFile::reserve(options.load.save);
    if (!reserved) return fail(reserved.error());
    file = std::move(*reserved);
  }
  const loadtest::Interruption interruption;
  const auto report = measure_load(options.load);
  if (!report) return fail(report.error());
  // Each is tried though the other fails, since the results cannot be had again.
  const auto saved = file ? file->save(report->test) : Result<>();
  const auto written = write_load_reports(*report, options);
  if (!saved || !written) return fail(saved ? written.error() : saved.error());
  return load_exit_status(report->findings);
}

}  // namespace podfit::cli

#include "cli/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "cli/redaction.hpp"
#include "model/withheld.hpp"
#include "report/report.hpp"
#include "report/text_finding.hpp"
#include "source/file_writer.hpp"

namespace podfit::cli {
namespace {

struct Format {
  std::string_view name;
  std::string (*render)(const CheckResult&, const ReportOptions&);
};

constexpr Format k_formats[] = {{"text", text_report}, {"json", json_report}};

struct Output {
  const Format* format;
  std::string file;  ///< Empty for standard output.
};

Result<std::vector<Output>> parse_outputs(const Options& options) {
  std::vector<Output> outputs;
  for (const auto& flag : options.outputs) {
    const auto name = flag.substr(0, flag.find('='));
    const auto* format = std::ranges::find(k_formats, name, &Format::name);
    if (format == std::end(k_formats)) return fail(fmt::format("-o: unknown format {}; use text or json", quote(name)));
    const auto file = flag.substr(std::min(name.size() + 1, flag.size()));
    outputs.push_back({format, file == "-" ? "" : file});
  }
  if (outputs.empty()) outputs.push_back({k_formats, {}});
  // Files come first, since a closed pipe ends podfit.
  std::ranges::stable_partition(outputs, [](const Output& each) { return !each.file.empty(); });
  return outputs;
}

bool wants_colour(int stream) {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return ::isatty(stream) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

/// Of several, the one in the file of the finding's own object.
const Label* remark_for(const Finding& finding, Span span, const CheckResult& result, const Manifests& manifests) {
  const auto [begin, end] = manifests.remarks.equal_range({span.file, span.begin});
  const auto* file = finding.slot ? result.outcomes[*finding.slot].applied.manifest.span().file : nullptr;
  const auto own = std::find_if(begin, end, [&](const auto& each) { return each.second.span.file == file; });
  return own != end ? &own->second : begin != end ? &begin->second : nullptr;
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  for (const auto& format : k_formats) names.emplace_back(format.name);
  return names;
}

Result<> check_outputs(const Options& options, const Inputs& read) {
  const auto outputs = parse_outputs(options);
  if (!outputs) return fail(outputs.error());
  auto inputs = options.clusters;
  inputs.insert(inputs.end(), {options.scheduler_config, options.baseline, options.top, read.config_path});
  inputs.insert(inputs.end(), options.usage.files.begin(), options.usage.files.end());
  inputs.insert(inputs.end(), {options.usage.token_file, options.usage.authority_file});
  for (const auto& file : read.manifests.files) inputs.push_back(file->name());
  for (const auto& file : read.target.declared_in) inputs.push_back(file->name());
  std::set<std::string> places;
  for (const auto& output : *outputs) {
    const auto& file = output.file;
    if (!places.insert(file).second)
      return fail(fmt::format("-o: two reports would go to {}", file.empty() ? "standard output" : file));
    std::error_code missing;
    if (!file.empty() && std::ranges::any_of(inputs, [&](const std::string& input) {
          return std::filesystem::equivalent(input, file, missing);
        })) {
      return fail(fmt::format("-o: {} is an input, and will not be overwritten", file));
    }
  }
  return {};
}

std::deque<SourceFile> seal(CheckResult& result, const Inputs& inputs) {
  for (auto& finding : result.findings) {
    const auto span = finding.labels.empty() ? Span() : finding.labels.front().span;
    if (const auto* remark = remark_for(finding, span, result, inputs.manifests)) {
      if (remark->span == span) {
        finding.details.insert(finding.details.begin(), {remark->text});
      } else {
        finding.labels.insert(finding.labels.begin() + 1, *remark);
      }
    }
  }
  result.coverage = inputs.cluster.coverage();
  if (const auto taken_at = result.coverage.taken_at)
    result.snapshot_age = std::max<std::int64_t>(std::time(nullptr) - *taken_at, 0);
  for (const auto& source :
       result.coverage.withholds || !result.withheld.empty() ? inputs.manifests.sources : std::vector<Value>()) {
    for (const auto& value : secret_values(source)) result.withheld.push_back(value.span());
  }
  const bool withholds = result.coverage.withholds || !result.withheld.empty();
  return withholds ? redact(result, inputs.manifests) : std::deque<SourceFile>();
}

Result<> write_reports(const CheckResult& result, const Options& options) {
  bool prints_diff = result.repair.has_value();
  for (const auto& [format, file] : parse_outputs(options).value_or(std::vector<Output>())) {
    // The diff is the result of fix, and must be alone on standard output. So its text report goes to standard error.
    const int stream = result.repair && format->name == "text" ? STDERR_FILENO : STDOUT_FILENO;
    prints_diff = prints_diff && !(file.empty() && stream == STDOUT_FILENO);
    const auto text = format->render(result, {options.explain, options.verbose, file.empty() && wants_colour(stream)});
    if (auto written = file.empty() ? write_stream(stream, text) : write_file(file, text); !written) return written;
  }
  if (!prints_diff) return {};
  return write_stream(STDOUT_FILENO, ::isatty(STDOUT_FILENO) != 0
                                         ? diff_text(result.repair->diff, 0, wants_colour(STDOUT_FILENO))
                                         : result.repair->diff);
}

Result<> write_reports_beside(const CheckResult& result, const Options& options,
                              const std::function<std::string(const ReportOptions&)>& text) {
  for (const auto& [format, file] : parse_outputs(options).value_or(std::vector<Output>())) {
    const bool is_text = format->name == "text";
    const ReportOptions style{.verbose = options.verbose, .colour = file.empty() && wants_colour(STDERR_FILENO)};
    const auto report = is_text ? text(style) : format->render(result, style);
    auto written =
        file.empty() ? write_stream(is_text ? STDERR_FILENO : STDOUT_FILENO, report) : write_file(file, report);
    if (!written) return written;
  }
  return {};
}

Result<> write_rendered(const Options& options,
                        const std::function<std::string(std::string_view, const ReportOptions&)>& render) {
  for (const auto& [format, file] : parse_outputs(options).value_or(std::vector<Output>())) {
    const auto report = render(format->name, {.colour = file.empty() && wants_colour(STDOUT_FILENO)});
    if (auto written = file.empty() ? write_stream(STDOUT_FILENO, report) : write_file(file, report); !written)
      return written;
  }
  return {};
}

int exit_status(const CheckResult& result, const Options& options) {
  const auto is_unknown = [](const ObjectOutcome& each) {
    return each.workload && each.workload->verdict == Verdict::Unknown;
  };
  const bool fails =
      std::ranges::any_of(result.findings, [&](const Finding& each) { return each.severity >= options.fail_on; }) ||
      (options.fail_on_unknown && (result.has_unknowns || std::ranges::any_of(result.outcomes, is_unknown)));
  return fails ? k_findings : k_passed;
}

}  // namespace podfit::cli

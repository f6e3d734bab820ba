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
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/text_finding.hpp"
#include "source/config_file.hpp"
#include "source/file_writer.hpp"
#include "source/paths.hpp"

namespace podfit::cli {
namespace {

struct Format {
  std::string_view name;
  std::string (*render)(const CheckResult&, const ReportOptions&);
};

constexpr Format k_formats[] = {
    {"text", text_report},     {"json", json_report},     {"sarif", sarif_report},       {"junit", junit_report},
    {"github", github_report}, {"gitlab", gitlab_report}, {"markdown", markdown_report}, {"html", html_report},
};

struct Output {
  const Format* format;
  std::string file;  ///< Empty for standard output.
};

Result<std::vector<Output>> parse_outputs(const Options& options) {
  std::vector<Output> outputs;
  for (const auto& flag : options.outputs) {
    const auto name = flag.substr(0, flag.find('='));
    const auto* format = std::ranges::find(k_formats, name, &Format::name);
    if (format == std::end(k_formats))
      return fail(fmt::format("-o: unknown format {}; use one of {}", quote(name), join(format_names(), ", ")));
    const auto file = flag.substr(std::min(name.size() + 1, flag.size()));
    outputs.push_back({format, file == "-" ? "" : file});
  }
  if (outputs.empty()) outputs.push_back({k_formats, {}});
  // Files come first, since a closed pipe ends podfit.
  std::ranges::stable_partition(outputs, [](const Output& each) { return !each.file.empty(); });
  return outputs;
}

/// Annotations are read from a job's log, which is also where its text report belongs.
bool is_a_job_log(std::span<const Output> outputs) {
  std::multiset<std::string_view> printed;
  for (const auto& [format, file] : outputs) {
    if (file.empty()) printed.insert(format->name);
  }
  return printed == std::multiset<std::string_view>{"github", "text"};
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

std::string_view command_of(const CheckResult& result) {
  constexpr std::string_view k_commands[] = {"check", "why", "drift", "capacity", "outage", "gpu"};
  return result.repair ? "fix" : k_commands[static_cast<int>(result.question)];
}

/// A finding with no place is of the cluster or of the whole run, so the snapshot suits it best. Hosts show only what
/// is in the repository.
Repository repository_of(const CheckResult& result, const Options& options) {
  const auto top = work_tree_top();
  const auto path_of = [top](const std::string& name) { return is_file(name) ? path_from(top, name) : ""; };
  const auto name_of_missing = [top, label = options.base + ':'](const std::string& name) {
    return label.size() > 1 && name.starts_with(label) ? path_from(top, name.substr(label.size())) : name;
  };
  auto names = options.clusters;
  const auto written = std::ranges::find_if(
      result.outcomes, [](const ObjectOutcome& each) { return static_cast<bool>(each.applied.manifest.span()); });
  if (written != result.outcomes.end()) names.push_back(written->applied.manifest.span().file->name());
  names.insert(names.end(), {options.load.save, find_config_file()});
  for (const auto& name : names) {
    if (const auto path = path_of(name); !path.empty() && !path.starts_with('/'))
      return {path_of, name_of_missing, path};
  }
  return {path_of, name_of_missing};
}

ReportOptions report_options(const CheckResult& result, const Options& options, const OwnReports& own) {
  ReportOptions style{.explain = options.explain,
                      .verbose = options.verbose,
                      .command = own.command.empty() ? command_of(result) : own.command,
                      .gate = {options.fail_on, options.fail_on_unknown},
                      .repository = repository_of(result, options)};
  if (const auto text = own.formats.find("text"); text != own.formats.end())
    style.own_text = [text, plain = style] { return text->second(plain); };
  return style;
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
  std::set<fs::path> places;
  for (const auto& output : *outputs) {
    const auto& file = output.file;
    const auto place = file.empty() ? fs::path() : real(file);
    if (!file.empty() && !options.write_baseline.empty() && place == real(options.write_baseline))
      return fail(fmt::format("-o: {} is where --write-baseline writes", file));
    if (!places.insert(place).second && !(file.empty() && is_a_job_log(*outputs)))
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

bool prints_data(const Options& options) {
  return std::ranges::any_of(parse_outputs(options).value_or(std::vector<Output>()),
                             [](const Output& each) { return each.file.empty() && each.format->name != "text"; });
}

Result<> write_reports(const CheckResult& result, const Options& options, const OwnReports& own) {
  auto style = report_options(result, options, own);
  for (const auto& [format, file] : parse_outputs(options).value_or(std::vector<Output>())) {
    // A diff or manifests must be alone on standard output.
    const bool stands_aside = format->name == "text" && (result.repair || own.prints_manifests);
    const int stream = stands_aside ? STDERR_FILENO : STDOUT_FILENO;
    style.colour = format->name == "text" && file.empty() && wants_colour(stream);
    const auto special = own.formats.find(format->name);
    auto text = special != own.formats.end() ? special->second(style) : format->render(result, style);
    if (format->name != "github" && format->name != "html") text = without_workflow_commands(text);
    if (auto written = file.empty() ? write_stream(stream, text) : write_file(file, text); !written) return written;
  }
  if (!result.repair || prints_data(options)) return {};
  return write_stream(STDOUT_FILENO, ::isatty(STDOUT_FILENO) != 0
                                         ? diff_text(result.repair->diff, 0, wants_colour(STDOUT_FILENO))
                                         : result.repair->diff);
}

int exit_status(const CheckResult& result, const Options& options) {
  return fails_run(result, {options.fail_on, options.fail_on_unknown}) ? k_findings : k_passed;
}

}  // namespace podfit::cli

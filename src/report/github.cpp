#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/annotation.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

/// The runner cuts a longer one itself, in the middle of a word.
constexpr std::size_t k_longest_annotation = 4'000;

/// A command's message ends at a line break, and a property's value at a comma or at two colons.
std::string for_runner(std::string_view text, std::string_view ends) {
  std::string out;
  for (const char c : text)
    out += c == '%' || ends.find(c) != k_nowhere ? fmt::format("%{:02X}", c) : std::string(1, c);
  return out;
}

std::string runner_property(std::string_view text) { return for_runner(printable(text), ":,"); }

std::string annotation_command(const Annotation& annotation) {
  const auto& finding = *annotation.finding;
  const auto& place = annotation.places.front();
  std::string where;
  // GitHub shows an annotation with no file on the run's page, which suits one with no place.
  if (place.is_on_disk) {
    where = fmt::format("file={},line={},endLine={},", runner_property(place.path), place.begin.line, place.end.line);
    // It takes columns only within one line.
    if (place.begin.line == place.end.line)
      where += fmt::format("col={},endColumn={},", place.begin.column, place.end.column);
  }
  auto text = annotation.prose();
  for (const auto& other : std::span(annotation.places).subspan(where.empty() ? 0 : 1)) {
    if (!other.remark.empty())
      text += fmt::format("\n{}:{}: {}", printable(other.path), other.begin.line, other.remark);
  }
  return fmt::format("::{} {}title=podfit {}::{}\n",
                     finding.severity == Severity::Note ? "notice" : to_string(finding.severity), where,
                     runner_property(finding.rule), for_runner(truncated(text, k_longest_annotation), "\r\n"));
}

}  // namespace

std::string github_report(const CheckResult& result, const ReportOptions& options) {
  std::string out;
  for (const auto& annotation : annotations_of(result, options.repository))
    out += replace_all(annotation_command(annotation), "##[", "##\\u005b");
  const auto is_cause = [&](const Finding& finding) { return fails_run(finding, options.gate); };
  if (fails_run(result, options.gate) && std::ranges::none_of(result.findings, is_cause))
    out += "::error title=podfit::Something was not evaluated, and --fail-on-unknown is set.\n";
  return out + without_workflow_commands(fmt::format("podfit {}: {}\n", options.command, summary_line(result)));
}

}  // namespace podfit

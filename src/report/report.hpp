#pragma once

#include <functional>
#include <string>

#include "analysis/check.hpp"

namespace podfit {

/// What makes a run fail.
struct Gate {
  Severity on = Severity::Error;
  bool on_unknown = false;
};

/// The files as the host of a pull request knows them.
struct Repository {
  /// From the repository's top, or absolute if the file is outside it. Empty for what is no file on disk, such as
  /// standard input, rendered text or the old side.
  std::function<std::string(const std::string& name)> path_of = {};
  /// For one of those. A file of the old side gets the path that it had, and any other keeps its name.
  std::function<std::string(const std::string& name)> name_of_missing = {};
  /// The input that a finding with no place is put at, for hosts that show nothing without a place. It may be empty.
  std::string stand_in = {};
};

struct ReportOptions {
  bool explain = false;
  bool verbose = false;
  bool colour = false;
  std::string_view command = {};
  Gate gate = {};
  Repository repository = {};
  /// The text report of a command that has its own. Null for the others.
  std::function<std::string()> own_text = {};
};

/// For each outcome, the name of its target; empty if it has none.
inline std::vector<std::string_view> target_names(const CheckResult& result) {
  std::vector<std::string_view> names;
  for (const auto& target : result.targets) names.insert(names.end(), target.outcomes, target.name);
  names.resize(result.outcomes.size());
  return names;
}

std::string text_report(const CheckResult& result, const ReportOptions& options);
/// The tree that `json_report` prints.
Value report_json(const CheckResult& result, const ReportOptions& options);
std::string json_report(const CheckResult& result, const ReportOptions& options);
std::string sarif_report(const CheckResult& result, const ReportOptions& options);
std::string junit_report(const CheckResult& result, const ReportOptions& options);
std::string github_report(const CheckResult& result, const ReportOptions& options);
std::string gitlab_report(const CheckResult& result, const ReportOptions& options);
std::string markdown_report(const CheckResult& result, const ReportOptions& options);
std::string html_report(const CheckResult& result, const ReportOptions& options);

/// The part of the text report between the findings and the summary: a question's own tables, and what `fix` did.
std::string answer_text(const CheckResult& result, const ReportOptions& options);

}  // namespace podfit

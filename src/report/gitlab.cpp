#include "document/json.hpp"
#include "report/annotation.hpp"
#include "report/json_parts.hpp"
#include "rules/catalogue.hpp"

namespace podfit {
namespace {

std::string_view code_quality_severity(const Finding& finding) {
  if (finding.severity == Severity::Error) return is_predicted_failure(finding.rule) ? "critical" : "major";
  return finding.severity == Severity::Warning ? "minor" : "info";
}

Value code_quality_issue(const Annotation& annotation) {
  const auto& place = annotation.places.front();
  const auto lines = Value::object({{"begin", count_json(place.begin.line)}, {"end", count_json(place.end.line)}});
  return Value::object({{"type", Value::string("issue")},
                        {"check_name", Value::string(annotation.finding->rule)},
                        {"description", Value::string(annotation.headline)},
                        {"severity", Value::string(code_quality_severity(*annotation.finding))},
                        {"fingerprint", Value::string(annotation.fingerprint)},
                        {"location", Value::object({{"path", Value::string(place.path)}, {"lines", lines}})}});
}

}  // namespace

std::string gitlab_report(const CheckResult& result, const ReportOptions& options) {
  return to_indented_json(array_of(annotations_of(result, options.repository), code_quality_issue));
}

}  // namespace podfit

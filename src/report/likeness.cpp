#include "report/likeness.hpp"

#include <cctype>

#include "base/text.hpp"

namespace podfit {
namespace {

/// A word that starts with a digit is an amount, with its unit.
std::string without_amounts(std::string_view text) {
  std::string rest;
  for (const auto word : split(text, ' ')) {
    if (word.empty() || std::isdigit(static_cast<unsigned char>(word.front())) == 0) rest.append(word) += ' ';
  }
  return rest;
}

/// A refusal starts with the pod's name, and may give amounts, as in `requests.cpu=2`.
std::string impersonal(const Finding& finding, std::string_view text) {
  const auto reason = text.find(" is forbidden: ");
  if (finding.rule == "pod-pending" || reason == k_nowhere) return std::string(text);
  return without_amounts(replace_all(text.substr(reason), "=", "= "));
}

}  // namespace

std::string_view remark_of(const Finding& finding) {
  const std::string_view message = finding.message;
  const auto lead = finding.object ? finding.object->str() + ": " : "";
  return message.starts_with(lead) ? message.substr(lead.size()) : message;
}

std::string anonymous_remark_of(const Finding& finding) {
  const auto remark = remark_of(finding);
  const auto after = [&](std::string_view end_of_names) {
    const auto at = remark.find(end_of_names);
    return at == k_nowhere ? std::string(remark) : std::string(remark.substr(at + end_of_names.size()));
  };
  if (remark.starts_with("container \"") || remark.starts_with("init container \""))
    return "a container " + after("\" ");
  if (remark.starts_with("containers \"") && remark.find("\" lack ") != k_nowhere)
    return "a container lacks " + after("\" lack ");
  return std::string(remark);
}

std::string failure_cause_of(const Finding& finding) {
  const bool is_failure = finding.rule == "pod-pending" || finding.rule == "pod-rejected";
  if (!is_failure || finding.kubernetes_message.empty()) return {};
  auto cause = finding.target + '\n' + impersonal(finding, finding.kubernetes_message) + '\n' + finding.help;
  for (const auto& detail : finding.details) {
    cause += '\n' + impersonal(finding, detail.text);
    for (const auto& [subject, text] : detail.rows) cause += '\n' + subject + '\n' + without_amounts(text);
  }
  return cause;
}

}  // namespace podfit

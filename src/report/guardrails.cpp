#include "report/guardrails.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "document/yaml_writer.hpp"
#include "report/json_parts.hpp"
#include "report/terminal.hpp"
#include "report/text_findings.hpp"

namespace podfit {
namespace {

using guardrails::Guardrail;
using guardrails::Omission;

/// Every line starts with `prefix`, whatever the text holds.
std::string wrapped_under(std::string_view prefix, std::string_view text) {
  constexpr std::size_t k_columns = 100;
  std::string out;
  for (const auto paragraph : split(text, '\n')) {
    const auto lines = wrapped(printable(paragraph), k_columns - prefix.size());
    for (const auto line : split(lines, '\n')) {
      if (!line.empty()) out += fmt::format("{}{}\n", prefix, line);
    }
  }
  return out;
}

std::string step_by_hand(const Guardrail& guardrail) {
  auto text = wrapped_under("  ", guardrail.why);
  for (const auto& command : guardrail.commands) text += "    " + printable(command) + '\n';
  return text;
}

/// Those with one reason share an entry.
std::string omissions_text(std::string_view title, const std::vector<Omission>& omissions, bool are_present,
                           const ReportOptions& options) {
  std::vector<const Omission*> firsts;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> subjects;
  for (const auto& each : omissions) {
    if (each.is_present != are_present) continue;
    auto& names = subjects[{each.group, are_present && !options.verbose ? "" : each.reason}];
    if (names.empty()) firsts.push_back(&each);
    names.push_back(each.subject);
  }
  if (firsts.empty()) return {};
  auto text = styled(title, Style::Bold, options.colour) + '\n';
  for (const auto* first : firsts) {
    const bool is_brief = are_present && !options.verbose;
    const auto& names = subjects.at({first->group, is_brief ? "" : first->reason});
    text += wrapped_under("  ", first->group + ": " + abridged(names, options.verbose ? names.size() : 3));
    if (!is_brief || names.size() == 1) text += wrapped_under("    ", first->reason);
  }
  return text;
}

}  // namespace

std::string guardrails_yaml(std::span<const Guardrail> guardrails) {
  std::string text;
  for (const auto& each : guardrails) {
    text += (text.empty() ? "" : "---\n") + wrapped_under("# ", each.why);
    for (const auto& command : each.commands) text += "#   " + printable(command) + '\n';
    text += to_yaml(each.document);
  }
  return text;
}

std::string guardrails_script(std::span<const Guardrail> guardrails) {
  std::string text = "#!/bin/sh\n# Run it against the cluster that podfit has read.\n";
  for (const auto& each : guardrails) {
    text += '\n' + wrapped_under("# ", each.why);
    for (const auto& command : each.commands) text += printable(command) + '\n';
  }
  return text;
}

std::string guardrails_text(const guardrails::Plan& plan, std::span<const Guardrail> by_hand, const CheckResult& result,
                            const ReportOptions& options) {
  std::vector<std::string> parts;
  parts.reserve(plan.tables.size());
  for (const auto& [title, rows] : plan.tables)
    parts.push_back(styled(printable(title), Style::Bold, options.colour) + '\n' + table(rows, 2));
  parts.push_back(findings_text(result.findings, options, false));
  parts.push_back(omissions_text("Already there", plan.omissions, true, options));
  parts.push_back(omissions_text("Left out", plan.omissions, false, options));
  for (const auto& each : by_hand) {
    const auto title = &each == by_hand.data() ? styled("To do by hand", Style::Bold, options.colour) + '\n' : "";
    parts.push_back(title + step_by_hand(each));
  }
  parts.push_back(printable(result.conclusion) + '\n');
  std::erase(parts, "");
  for (auto& part : parts) part.erase(part.find_last_not_of('\n') + 1);
  return join(parts, "\n\n") + '\n';
}

Value guardrails_json(const guardrails::Plan& plan) {
  const auto guardrail_json = [](const Guardrail& each) {
    return Value::object({{"group", Value::string(each.group)},
                          {"file", text_or_null(each.file)},
                          {"why", Value::string(each.why)},
                          {"isObject", Value::boolean(each.is_object)},
                          {"document", each.document ? each.document : Value::null()},
                          {"commands", array_of(each.commands, Value::string)}});
  };
  const auto omission_json = [](const Omission& each) {
    return Value::object({{"group", Value::string(each.group)},
                          {"subject", Value::string(each.subject)},
                          {"reason", Value::string(each.reason)},
                          {"present", Value::boolean(each.is_present)}});
  };
  const auto table_json = [](const guardrails::Table& each) {
    const auto row_json = [](const std::vector<std::string>& row) { return array_of(row, Value::string); };
    return Value::object({{"title", Value::string(each.title)}, {"rows", array_of(each.rows, row_json)}});
  };
  auto report = Value::object({{"guardrails", array_of(plan.guardrails, guardrail_json)},
                               {"omissions", array_of(plan.omissions, omission_json)},
                               {"tables", array_of(plan.tables, table_json)}});
  for (const auto& [key, value] : plan.extra.members()) report = report.with(key, value);
  return report;
}

}  // namespace podfit

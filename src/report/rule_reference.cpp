#include "report/rule_reference.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "document/json.hpp"
#include "report/json_parts.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

std::string indented(std::string_view text) {
  std::string out;
  for (const auto line : split(trim(text), '\n')) out += line.empty() ? "\n" : fmt::format("    {}\n", line);
  return out;
}

/// The same paragraphs serve the terminal and Markdown, where an indented block is code.
std::string body(const CatalogueEntry& entry, std::size_t width, std::string (*escape)(std::string_view)) {
  const auto& rule = *entry.rule;
  const auto paragraph = [&](std::string_view text) { return '\n' + wrapped(escape(text), width); };
  auto out = paragraph(rule.harm);
  if (!rule.example.empty()) out += "\nIt fires on:\n\n" + indented(rule.example);
  if (!rule.example_cluster.empty()) out += "\nin a cluster with:\n\n" + indented(rule.example_cluster);
  out += paragraph(fmt::format("Cure: {}", rule.cure));
  for (const auto& [name, value, meaning] : rule.thresholds)
    out += paragraph(fmt::format("Setting {} (default {}): {}", name, value, meaning));
  if (!rule.controls.empty()) {
    out += paragraph(fmt::format("Its findings are evidence for these controls, and no proof of compliance: {}.",
                                 join(std::vector<std::string>(rule.controls.begin(), rule.controls.end()), ", ")));
  }
  return out;
}

std::string for_markdown(std::string_view text) {
  std::string out;
  bool is_code = false;
  for (const char c : text) {
    if (c == '`') is_code = !is_code;
    if (!is_code && std::string_view("<*|\\").find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

}  // namespace

std::string rule_list(std::span<const CatalogueEntry> entries) {
  std::vector<std::vector<std::string>> rows = {{"ID", "SEVERITY", "SET", "SUMMARY"}};
  for (const auto& [rule, set] : entries) {
    rows.push_back(
        {std::string(rule->id), std::string(to_string(rule->severity)), std::string(set), std::string(rule->summary)});
  }
  return table(rows, 0);
}

std::string rule_explanation(const CatalogueEntry& entry) {
  const auto& rule = *entry.rule;
  return fmt::format("{}: {}\n{}, in the set {}\n{}", rule.id, rule.summary, to_string(rule.severity), entry.set,
                     body(entry, 96, [](std::string_view text) { return std::string(text); }));
}

std::string rules_json(std::span<const CatalogueEntry> entries) {
  const auto text = [](std::string_view each) { return each.empty() ? Value::null() : Value::string(each); };
  std::vector<Value> rules;
  for (const auto& [rule, set] : entries) {
    auto thresholds = Value::object();
    for (const auto& each : rule->thresholds) thresholds = thresholds.with(each.name, Value::real(each.value));
    rules.push_back(Value::object({{"id", text(rule->id)},
                                   {"severity", text(to_string(rule->severity))},
                                   {"set", text(set)},
                                   {"summary", text(rule->summary)},
                                   {"harm", text(rule->harm)},
                                   {"cure", text(rule->cure)},
                                   {"example", text(rule->example)},
                                   {"exampleCluster", text(rule->example_cluster)},
                                   {"thresholds", thresholds},
                                   {"controls", array_of(rule->controls, Value::string)}}));
  }
  return to_indented_json(
      Value::object({{"schemaVersion", Value::integer(1)}, {"rules", Value::array(std::move(rules))}}));
}

std::string rules_markdown(std::span<const CatalogueEntry> entries) {
  std::string out =
      "# Rules\n\nThis page is the output of `podfit rules -o markdown`. The set `core` is always on, `default` is on "
      "unless the\n"
      "[settings](settings.md) say otherwise, and `hygiene` is opt-in.\n\n| Rule | Severity | Set | Fires when "
      "|\n|---|---|---|---|\n";
  for (const auto& [rule, set] : entries) {
    out += fmt::format("| [`{0}`](#{0}) | {1} | {2} | {3} |\n", rule->id, to_string(rule->severity), set,
                       for_markdown(rule->summary));
  }
  for (const auto& entry : entries) out += fmt::format("\n## {}\n{}", entry.rule->id, body(entry, 120, for_markdown));
  return out;
}

}  // namespace podfit

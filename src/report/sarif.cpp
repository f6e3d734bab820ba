#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/version.hpp"
#include "document/diff.hpp"
#include "document/json.hpp"
#include "report/annotation.hpp"
#include "report/json_parts.hpp"
#include "report/summary.hpp"
#include "report/terminal.hpp"
#include "rules/catalogue.hpp"

namespace podfit {
namespace {

// GitHub refuses a whole file that passes one of these.
constexpr std::size_t k_most_results = 25'000;
constexpr std::size_t k_most_related = 100;
constexpr std::size_t k_longest_description = 1'024;

/// Braces would be placeholders, and `[text](target)` a link. Brackets that cannot make one are left readable.
std::string sarif_literal(std::string_view text, bool is_in_link = false) {
  const bool could_link = is_in_link || text.find("](") != k_nowhere;
  std::string out;
  for (const char c : text) {
    if (c == '{' || c == '}') out += c;
    if (could_link && (c == '[' || c == ']' || c == '\\')) out += '\\';
    out += c;
  }
  return out;
}

Value sarif_message(std::string_view text) { return Value::object({{"text", Value::string(sarif_literal(text))}}); }

Value artifact_location(std::string_view path) {
  constexpr std::string_view k_plain = "-._~/";
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool is_plain =
        (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || k_plain.find(c) != k_nowhere;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return Value::object({{"uri", Value::string(uri)}})
      .with("uriBaseId", path.starts_with('/') ? Value() : Value::string("%SRCROOT%"));
}

Value sarif_region(Position begin, Position end) {
  return Value::object({{"startLine", count_json(begin.line)},
                        {"startColumn", count_json(begin.column)},
                        {"endLine", count_json(end.line)},
                        {"endColumn", count_json(end.column)}});
}

Value sarif_location(const Place& place) {
  const auto physical = Value::object(
      {{"artifactLocation", artifact_location(place.path)}, {"region", sarif_region(place.begin, place.end)}});
  return Value::object({{"physicalLocation", physical}})
      .with("message", place.remark.empty() ? Value() : sarif_message(place.remark));
}

Value sarif_replacement(const LineEdit& edit) {
  auto end = SourceFile("", edit.old_text).position(edit.old_text.size());
  end.line += edit.first_line - 1;
  return Value::object({{"deletedRegion", sarif_region({edit.first_line, 1}, end)},
                        {"insertedContent", Value::object({{"text", Value::string(edit.new_text)}})}});
}

/// Missing unless a tool can make all of its edit.
Value sarif_fix(const Fix& fix, Paths& paths) {
  std::map<std::string, std::vector<Value>> files;
  for (const auto& edit : line_edits(fix.diff)) files[paths.of(edit.file)].push_back(sarif_replacement(edit));
  if (fix.is_masked || !fix.obstacle.empty() || files.empty() || files.contains("")) return {};
  const auto change_json = [](const auto& file) {
    return Value::object(
        {{"artifactLocation", artifact_location(file.first)}, {"replacements", Value::array(file.second)}});
  };
  auto description = fmt::format("{} ({})", fix.title, fix.result);
  if (!fix.risk.empty()) description += "; risk: " + fix.risk;
  if (!fix.commands.empty()) description += "; it needs you to run: " + join(fix.commands, "; ");
  return Value::object({{"description", sarif_message(printable(description))},
                        {"artifactChanges", array_of(files, change_json)},
                        {"properties", Value::object({{"safety", Value::string(fix.safe ? "safe" : "unsafe")},
                                                      {"verified", Value::boolean(fix.verified)}})}});
}

Value sarif_rule(const CatalogueEntry& entry) {
  const auto& rule = *entry.rule;
  std::vector<Value> tags = {Value::string("kubernetes"), Value::string(entry.set)};
  const auto description = truncated(sarif_literal(flowed(rule.harm)), k_longest_description);
  const auto help =
      fmt::format("{}\n\nCure: {}\n\nMore: podfit rules {}", flowed(rule.harm), flowed(rule.cure), rule.id);
  return Value::object({{"id", Value::string(rule.id)},
                        {"shortDescription", sarif_message(rule.summary)},
                        {"fullDescription", Value::object({{"text", Value::string(description)}})},
                        {"help", sarif_message(help)},
                        {"defaultConfiguration", Value::object({{"level", Value::string(to_string(rule.severity))}})},
                        {"properties", Value::object({{"tags", Value::array(std::move(tags))}})}});
}

/// GitHub shows a related location only where the message links to it.
Value with_related(const Value& result, const Annotation& annotation) {
  auto text = sarif_literal(annotation.prose());
  std::vector<Value> related;
  for (const auto& place : std::span(annotation.places).subspan(1)) {
    if (related.size() == k_most_related) break;
    const auto id = related.size() + 1;
    related.push_back(sarif_location(place).with("id", count_json(id)));
    text += fmt::format("{}\nSee [{}:{}]({}){}", id == 1 ? "\n" : "", sarif_literal(printable(place.path), true),
                        place.begin.line, id, place.remark.empty() ? "" : ": " + sarif_literal(place.remark));
  }
  return result.with("message", Value::object({{"text", Value::string(text)}}))
      .with("relatedLocations", related.empty() ? Value() : Value::array(std::move(related)));
}

Value sarif_result(const Annotation& annotation, std::size_t rule_index, std::vector<Value> fixes) {
  const auto& finding = *annotation.finding;
  auto location = sarif_location(annotation.places.front());
  if (finding.object) {
    const auto logical = Value::object({{"name", Value::string(finding.object->name)},
                                        {"fullyQualifiedName", Value::string(finding.object->str())},
                                        {"kind", Value::string("resource")}});
    location = location.with("logicalLocations", Value::array({logical}));
  }
  // GitHub reads no other fingerprint than the first.
  const auto fingerprint = Value::string(annotation.fingerprint);
  const auto result = Value::object(
      {{"ruleId", Value::string(finding.rule)},
       {"ruleIndex", count_json(rule_index)},
       {"level", Value::string(to_string(finding.severity))},
       {"locations", Value::array({location})},
       {"partialFingerprints", Value::object({{"primaryLocationLineHash", fingerprint}, {"podfit/v1", fingerprint}})}});
  return with_related(result, annotation).with("fixes", fixes.empty() ? Value() : Value::array(std::move(fixes)));
}

Value sarif_invocation(const CheckResult& result) {
  const auto notice = [](std::string_view level, const std::string& text) {
    return Value::object({{"level", Value::string(level)}, {"message", sarif_message(text)}});
  };
  std::vector<Value> notices = {notice("note", summary_line(result))};
  if (const auto all = result.findings.size(); all > k_most_results)
    notices.push_back(notice("warning", fmt::format("only the first {} of {} findings are here", k_most_results, all)));
  return Value::object({{"executionSuccessful", Value::boolean(true)},
                        {"toolExecutionNotifications", Value::array(std::move(notices))}});
}

}  // namespace

std::string sarif_report(const CheckResult& result, const ReportOptions& options) {
  Paths paths(options.repository);
  std::vector<Value> rules;
  std::vector<Value> results;
  std::map<std::string_view, std::size_t> rule_indexes;
  for (const auto& annotation : annotations_of(result, options.repository)) {
    if (results.size() == k_most_results) break;
    const auto& finding = *annotation.finding;
    const auto [index, is_new] = rule_indexes.try_emplace(finding.rule, rules.size());
    if (is_new) rules.push_back(sarif_rule(*find_rule(finding.rule)));
    std::vector<Value> fixes;
    for (const auto& fix : finding.fixes) {
      if (auto made = is_planned(result) ? Value() : sarif_fix(fix, paths)) fixes.push_back(std::move(made));
    }
    results.push_back(sarif_result(annotation, index->second, std::move(fixes)));
  }
  const auto driver = Value::object({{"name", Value::string("podfit")},
                                     {"version", Value::string(program_version())},
                                     {"semanticVersion", Value::string(program_version())},
                                     {"rules", Value::array(std::move(rules))}});
  const auto top = Value::object({{"description", sarif_message("The top of the repository.")}});
  const auto run = Value::object({{"tool", Value::object({{"driver", driver}})},
                                  {"invocations", Value::array({sarif_invocation(result)})},
                                  {"originalUriBaseIds", Value::object({{"%SRCROOT%", top}})},
                                  {"columnKind", Value::string("unicodeCodePoints")},
                                  {"results", Value::array(std::move(results))}});
  return to_indented_json(Value::object({{"$schema", Value::string("https://json.schemastore.org/sarif-2.1.0.json")},
                                         {"version", Value::string("2.1.0")},
                                         {"runs", Value::array({run})}}));
}

}  // namespace podfit

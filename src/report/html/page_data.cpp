#include "report/html/page_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/gpu/measurements.hpp"
#include "analysis/gpu/survey.hpp"
#include "base/text.hpp"
#include "document/building.hpp"
#include "document/yaml_writer.hpp"
#include "report/excerpt.hpp"
#include "report/json_parts.hpp"
#include "report/terminal.hpp"
#include "rules/catalogue.hpp"

namespace podfit {
namespace {

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char each) { return each >= ' ' && each <= '~'; });
}

Value made_printable(const Value& value) {
  if (value.is_string())
    return is_plain_ascii(value.text()) ? value
                                        : Value::string(printable_lines(replace_all(value.text(), "\r\n", "\n")));
  if (value.is_array()) return array_of(value.items(), made_printable);
  if (!value.is_object()) return value;
  std::vector<Member> members;
  members.reserve(value.members().size());
  for (const auto& [key, member] : value.members())
    members.push_back({is_plain_ascii(key) ? key : printable(key), made_printable(member)});
  return Value::object(std::move(members));
}

/// Whether the line is a YAML key with nothing after it.
bool is_bare_key(std::string_view line) {
  line = trim(line);
  if (line.starts_with("- ")) line.remove_prefix(2);
  const auto is_of_a_name = [](char each) {
    return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') || (each >= '0' && each <= '9');
  };
  return line.size() > 1 && line.size() < 60 && line.ends_with(':') &&
         std::all_of(line.begin(), line.end() - 1, is_of_a_name);
}

/// The nearest keys that a line is nested in. Other lines around it are not shown, since any may hold a secret.
Value enclosing_keys(const SourceFile& file, std::size_t line) {
  constexpr std::size_t k_most_keys = 3;
  constexpr std::size_t k_furthest = 200;
  const auto depth_of = [&](std::size_t number) { return file.line(number).find_first_not_of(" -"); };
  std::vector<Value> keys;
  auto depth = depth_of(line);
  for (auto number = line - 1; number > 0 && line - number < k_furthest && depth > 0; --number) {
    if (keys.size() == k_most_keys) break;
    if (depth_of(number) >= depth || trim(file.line(number)).starts_with('#')) continue;
    depth = depth_of(number);
    if (!is_bare_key(file.line(number))) continue;
    keys.insert(keys.begin(),
                Value::object({{"line", count_json(number)}, {"text", Value::string(file.line(number))}}));
  }
  return Value::array(std::move(keys));
}

Value with_excerpts(const Value& listed, const Finding& finding) {
  std::vector<Value> labels;
  for (const auto& [span, text] : finding.labels) {
    auto& label = labels.emplace_back(listed["labels"].at(labels.size()));
    if (!span) continue;
    const Excerpt excerpt(span);
    label = label.with("excerpt",
                       Value::object({{"within", enclosing_keys(*span.file, span.file->position(span.begin).line)},
                                      {"before", Value::string(excerpt.before)},
                                      {"marked", Value::string(excerpt.marked)},
                                      {"after", Value::string(excerpt.after)}}));
  }
  return listed.with("labels", Value::array(std::move(labels)));
}

Value without_in_each(const Value& list, std::string_view key) {
  return list ? array_of(list.items(), [&](const Value& item) { return item.without(key); }) : list;
}

Value with_yaml(const Value& guardrail) {
  const auto& document = guardrail["document"];
  return guardrail.without("document").with("yaml", document ? Value::string(to_yaml(document)) : Value());
}

Value only_members(const Value& object, std::initializer_list<std::string_view> keys) {
  std::vector<Member> members;
  members.reserve(keys.size());
  for (const auto key : keys) members.push_back({std::string(key), object[key]});
  return Value::object(std::move(members));
}

/// A fleet has tens of thousands of GPU pods, and the JSON report names each one's workload four times.
Value with_brief_tenants(const Value& report) {
  const auto briefly = [](const Value& holder) {
    const auto tenant_json = [](const Value& each) {
      return only_members(each, {"namespace", "name", "declaredBytes"});
    };
    return holder.with("tenants", array_of(holder["tenants"].items(), tenant_json));
  };
  const auto card_json = [&](const Value& card) {
    std::vector<Value> lost;
    std::ranges::copy_if(card["blastRadius"].items(), std::back_inserter(lost),
                         [](const Value& each) { return each["losesService"].is_true(); });
    return briefly(card).with("blastRadius", Value::array(std::move(lost)));
  };
  const auto node_json = [&](const Value& node) {
    return briefly(node).with("cards", array_of(node["cards"].items(), card_json));
  };
  const auto pod_json = [](const Value& pod) { return only_members(pod, {"namespace", "name", "peakBytes"}); };
  return report.with("nodes", array_of(report["nodes"].items(), node_json))
      .with("pods", report["usage"] ? array_of(report["pods"].items(), pod_json) : Value::array());
}

/// The JSON report, less what depends on the clock, what `page_nodes` holds in less room, and the diff of `fix`, which
/// is never redacted.
Value trimmed_report(const CheckResult& result, const ReportOptions& options) {
  auto report = report_json(result, options);
  std::vector<Value> findings;
  findings.reserve(result.findings.size());
  for (const auto& finding : result.findings)
    findings.push_back(with_excerpts(report["findings"].at(findings.size()), finding));
  report = report.with("findings", Value::array(std::move(findings)))
               .with("workloads", without_in_each(report["workloads"], "blockers"))
               .with("replicas", without_in_each(report["replicas"], "blockers"))
               .with("targets", without_in_each(report["targets"], "snapshotAgeSeconds"));
  if (result.gpu) report = with_brief_tenants(report);
  if (report["guardrails"]) report = report.with("guardrails", array_of(report["guardrails"].items(), with_yaml));
  if (report["repair"]) report = report.with("repair", report["repair"].without("diff"));
  if (report["snapshot"]) report = report.with("snapshot", report["snapshot"].without("ageSeconds"));
  return report;
}

Value rules_of(const std::vector<Finding>& findings) {
  std::map<std::string_view, const Rule*> rules;
  for (const auto& finding : findings) rules.emplace(finding.rule, find_rule(finding.rule)->rule);
  return array_of(rules, [](const auto& entry) {
    return Value::object({{"id", Value::string(entry.first)},
                          {"summary", Value::string(entry.second->summary)},
                          {"harm", Value::string(entry.second->harm)}});
  });
}

/// In MiB, which is what exporters count in, and takes half the digits.
Value series_json(const std::vector<std::optional<double>>& trend) {
  return array_of(trend, [](std::optional<double> bytes) {
    return bytes ? Value::integer(std::llround(std::clamp(*bytes, 0.0, 0x1p62) / 0x1p20)) : Value::null();
  });
}

Value vllm_shares(const gpu::Survey& survey) {
  std::vector<Value> shares;
  for (const auto& node : survey.nodes) {
    for (const auto& tenant : node.tenants) {
      if (tenant.vllm_share)
        shares.push_back(
            Value::array({Value::string(tenant.namespace_name + '/' + tenant.name), real_or_null(tenant.vllm_share)}));
    }
  }
  return Value::array(std::move(shares));
}

/// Its lists are in the order of the JSON report's.
Value gpu_series(const gpu::Measurements& measurements) {
  const auto card_json = [](const gpu::MeasuredCard& card) {
    const auto name_json = [](const gpu::MeasuredCard::Neighbour& each) { return Value::string(each.name.str()); };
    return Value::object({{"mebibytes", series_json(card.trend)}, {"company", array_of(card.company, name_json)}});
  };
  return Value::object(
      {{"headroomPercent", real_or_null(measurements.headroom_percent)},
       {"cards", array_of(measurements.cards, card_json)},
       {"pods", array_of(measurements.pods, [](const gpu::MeasuredPod& pod) { return series_json(pod.trend); })}});
}

}  // namespace

Value page_data(const CheckResult& result, const ReportOptions& options) {
  return made_printable(
      page_nodes(result)
          .with("command", Value::string(options.command))
          .with("conclusion", Value::string(result.conclusion))
          .with("hasUnknowns", Value::boolean(result.has_unknowns))
          .with("takenAt", integer_or_null(result.coverage.taken_at))
          .with("rules", rules_of(result.findings))
          .with("gpuSeries", result.gpu_use && result.gpu_use->has_source ? gpu_series(*result.gpu_use) : Value::null())
          .with("vllmShares", result.gpu ? vllm_shares(*result.gpu) : Value::array())
          .with("report", trimmed_report(result, options)));
}

}  // namespace podfit

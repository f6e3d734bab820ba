#include "analysis/alerts/documents.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/withheld.hpp"

namespace podfit::alerts {
namespace {

Value alert_rule(const Alert& alert) {
  auto rule = Value::object({{"alert", Value::string(alert.name)}, {"expr", Value::string(alert.expression)}});
  if (!alert.duration.empty()) rule = rule.with("for", Value::string(alert.duration));
  return rule.with({"labels", "severity"}, Value::string(alert.severity))
      .with({"annotations", "summary"}, Value::string(alert.summary))
      .with({"annotations", "description"}, Value::string(alert.advice));
}

Value record_rule(const Record& record) {
  return Value::object({{"record", Value::string(record.name)}, {"expr", Value::string(record.expression)}});
}

/// A snapshot withholds annotations, and the API's answer is read for expressions only. podfit's own fill the gaps.
Value written_again(const ExistingRule& rule, const Group& group) {
  if (!rule.is_alert) return rule.written ? rule.written : record_rule({rule.name, rule.expression});
  const auto own = std::ranges::find(group.alerts, rule.name, &Alert::name);
  const auto made = own == group.alerts.end() ? Value() : alert_rule(*own);
  if (!rule.written) return made.with("alert", Value::string(rule.name)).with("expr", Value::string(rule.expression));
  return holds_withheld(rule.written["annotations"]) ? rule.written.with("annotations", made["annotations"])
                                                     : rule.written;
}

/// Prometheus evaluates a group's rules in their order, so each record is made before it is read.
Value rule_group(const Group& group) {
  std::vector<Value> rules;
  rules.reserve(group.earlier.size());
  for (const auto* rule : group.earlier) rules.push_back(written_again(*rule, group));
  const auto put = [&](std::string_view key, Value rule) {
    const auto old = std::ranges::find_if(rules, [&](const Value& each) { return each[key] == rule[key]; });
    (old == rules.end() ? rules.emplace_back() : *old) = std::move(rule);
  };
  for (const auto& alert : group.alerts) {
    if (!group.news.contains(alert.name)) continue;
    for (const auto& record : alert.records) put("record", record_rule(record));
    put("alert", alert_rule(alert));
  }
  return Value::object({{"name", Value::string(group.full_name())}, {"rules", Value::array(std::move(rules))}});
}

std::string reasons_of(const Group& group) {
  std::string text;
  for (const auto& alert : group.alerts) {
    if (group.news.contains(alert.name) || std::ranges::count(group.earlier, alert.name, &ExistingRule::name) > 0)
      text += fmt::format("{}: {}{}{}\n", alert.name, alert.why, alert.caveat.empty() ? "" : " ", alert.caveat);
  }
  return text;
}

/// The namespace and the labels that most PrometheusRules have, of the labels that a `ruleSelector` usually asks for.
/// Missing if there is no PrometheusRule.
Value usual_metadata(const Cluster& cluster) {
  std::vector<std::pair<Value, std::int64_t>> votes;
  for (const auto& object : cluster.objects().list_everywhere(k_rule_object_kind)) {
    auto metadata = Value::object().with("namespace", object["metadata"]["namespace"]);
    for (const auto* key : {"prometheus", "release", "role"}) {
      if (const auto& value = object["metadata"]["labels"][key]) metadata = metadata.with({"labels", key}, value);
    }
    const auto found = std::ranges::find_if(votes, [&](const auto& each) { return each.first == metadata; });
    if (found == votes.end())
      votes.emplace_back(std::move(metadata), 1);
    else
      ++found->second;
  }
  return votes.empty() ? Value()
                       : std::ranges::max_element(votes, {}, [](const auto& each) { return each.second; })->first;
}

/// Where an earlier copy is, so that this one replaces it.
Value metadata_of_earlier(const Group& group, const Cluster& cluster) {
  for (const auto& object : cluster.objects().list_everywhere(k_rule_object_kind)) {
    const auto& metadata = object["metadata"];
    if (metadata["name"].text() == group.full_name())
      return Value::object().with("namespace", metadata["namespace"]).with("labels", metadata["labels"]);
  }
  return {};
}

}  // namespace

std::vector<guardrails::Guardrail> rule_objects_of(std::span<const Group> groups, const Cluster& cluster) {
  auto usual = usual_metadata(cluster);
  const auto* const remark = usual
                                 ? ""
                                 : "This needs the Prometheus Operator, and the labels that its ruleSelector asks for. "
                                   "Without the operator, use --rule-file.";
  if (!usual && cluster.objects().find("Namespace", "", "monitoring"))
    usual = usual.with("namespace", Value::string("monitoring"));
  std::vector<guardrails::Guardrail> made;
  for (const auto& group : groups) {
    if (!group.has_news()) continue;
    const auto earlier = metadata_of_earlier(group, cluster);
    auto metadata = Value::object({{"name", Value::string(group.full_name())}});
    for (const auto& [key, value] : (earlier ? earlier : usual).members()) metadata = metadata.with(key, value);
    auto object = Value::object({{"apiVersion", Value::string("monitoring.coreos.com/v1")},
                                 {"kind", Value::string("PrometheusRule")},
                                 {"metadata", metadata},
                                 {"spec", Value::object({{"groups", Value::array({rule_group(group)})}})}});
    made.push_back(
        {"alerts", fmt::format("alerts-{}.yaml", group.name), reasons_of(group) + remark, std::move(object)});
  }
  return made;
}

std::vector<guardrails::Guardrail> rule_file_of(std::span<const Group> groups) {
  if (std::ranges::none_of(groups, &Group::has_news)) return {};
  std::vector<Value> written;
  std::string why;
  for (const auto& group : groups) {
    if (group.has_news() || !group.earlier.empty()) written.push_back(rule_group(group));
    why += reasons_of(group);
  }
  return {{"alerts", "alerts.rules.yaml", why, Value::object({{"groups", Value::array(std::move(written))}}), false}};
}

}  // namespace podfit::alerts

#include "analysis/alerts/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/alerts/audit.hpp"
#include "analysis/alerts/documents.hpp"
#include "analysis/alerts/topics.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "document/building.hpp"

namespace podfit::alerts {
namespace {

/// So that one cluster's series are never added to another's, or matched with them.
void keep_clusters_apart(std::string& expression) {
  for (const std::string_view start : {" by (", " on ("}) {
    for (auto at = expression.find(start); at != k_nowhere; at = expression.find(start, at)) {
      at += start.size();
      expression.insert(at, expression[at] == ')' ? "cluster" : "cluster, ");
    }
  }
}

/// The label must be on the series of all the exporters that alerts join.
bool labels_clusters(const Inventory& inventory) {
  bool is_seen = false;
  for (const auto* metric : {"kube_node_status_allocatable", "DCGM_FI_DEV_FB_USED", "vllm:num_requests_waiting"}) {
    if (!inventory.shows(metric)) continue;
    if (!inventory.shows_label(metric, "cluster")) return false;
    is_seen = true;
  }
  return is_seen;
}

std::vector<Group> needed_groups(const Fitting& fitting) {
  std::vector<Group> groups = {{"gpu", gpu_alerts(fitting)},
                               {"serving", serving_alerts(fitting)},
                               {"capacity", capacity_alerts(fitting)},
                               {"workloads", workload_alerts(fitting)}};
  if (!labels_clusters(fitting.inventory)) return groups;
  for (auto& group : groups) {
    for (auto& alert : group.alerts) {
      keep_clusters_apart(alert.expression);
      for (auto& record : alert.records) keep_clusters_apart(record.expression);
    }
  }
  return groups;
}

std::vector<std::string> distinct_names(std::span<const ExistingRule* const> rules) {
  std::vector<std::string> names;
  for (const auto* rule : rules) {
    if (std::ranges::count(names, rule->name) == 0) names.push_back(rule->name);
  }
  return names;
}

void omit_what_has_no_alert(const Traits& traits, guardrails::Plan& plan) {
  if (traits.has_other_gpus)
    plan.omissions.push_back({"alerts", "alerts on AMD and Intel GPUs", "dcgm-exporter reports only NVIDIA's cards."});
  if (traits.shares_cards && !traits.has_hami && traits.memory_units.empty()) {
    plan.omissions.push_back({"alerts", "PodfitGpuUseAboveDeclaration",
                              "No node has a resource of a known unit in which pods declare GPU memory. podfit gpu "
                              "shows how they could."});
  }
}

void choose_alerts(std::vector<Group>& groups, std::span<const ExistingRule> rules, const Audit& audit,
                   guardrails::Plan& plan) {
  std::vector<Value> listed;
  for (auto& group : groups) {
    for (const auto& rule : rules) {
      if (rule.group == group.full_name()) group.earlier.push_back(&rule);
    }
    for (const auto& alert : group.alerts) {
      const auto present = audit.doing_the_job_of(alert.name);
      std::string_view status = "made";
      if (!present.empty()) {
        status = "present";
        plan.omissions.push_back({"alerts", alert.name,
                                  fmt::format("Alert {} is in {}.", present.front()->name, present.front()->source),
                                  true});
      } else if (!alert.obstacle.empty()) {
        status = "cannot-fire";
        plan.omissions.push_back({"alerts", alert.name, "It could never fire. " + alert.obstacle});
      }
      listed.push_back(Value::object({{"name", Value::string(alert.name)},
                                      {"area", Value::string(topic_of(alert.name).area)},
                                      {"status", Value::string(status)}}));
      if (status == "made") group.news.insert(alert.name);
    }
  }
  plan.extra = plan.extra.with("alerts", Value::array(std::move(listed)));
}

void audit_areas(std::span<const Group> groups, const Audit& audit, bool shows_loading, guardrails::Plan& plan) {
  std::vector<std::pair<std::string, std::vector<const ExistingRule*>>> areas;
  for (const auto& group : groups) {
    for (const auto& alert : group.alerts) {
      const auto area = topic_of(alert.name).area;
      if (areas.empty() || areas.back().first != area) areas.push_back({std::string(area), {}});
      std::ranges::copy(audit.doing_the_job_of(alert.name), std::back_inserter(areas.back().second));
    }
  }
  guardrails::Table table{"The alerts that are there", {{"AREA", "ALERTS"}}};
  std::vector<std::string> bare;
  std::vector<Value> listed;
  for (const auto& [area, rules] : areas) {
    const auto names = distinct_names(rules);
    const bool is_unloaded = shows_loading && std::ranges::none_of(rules, &ExistingRule::is_loaded);
    if (names.empty()) bare.push_back(area);
    table.rows.push_back(
        {area, names.empty() ? "none" : abridged(names) + (is_unloaded ? " (not loaded by Prometheus)" : "")});
    listed.push_back(Value::object({{"area", Value::string(area)}, {"alerts", array_of_texts(names)}}));
  }
  plan.tables.push_back(std::move(table));
  plan.extra = plan.extra.with("alertAreas", Value::array(std::move(listed)));
  if (bare.empty()) return;
  plan.findings.push_back({.rule = "alert-area-uncovered",
                           .severity = Severity::Note,
                           .message = fmt::format("no alert watches {}", abridged(bare)),
                           .help = own_command("guardrails --only alerts") + " makes them."});
}

}  // namespace

guardrails::Plan plan(const Cluster& cluster, const Traits& traits, const Inventory& inventory,
                      std::span<const ExistingRule> rules, const Request& request) {
  guardrails::Plan made;
  const Audit audit(rules, inventory);
  auto groups = needed_groups({traits, inventory});
  if (request.audits && !request.sees_rules) {
    made.omissions.push_back(
        {"audit", "every rule", "The cluster shows no PrometheusRule. Give --rules or --prometheus."});
  } else if (request.audits) {
    made.findings = audit.findings();
    audit_areas(groups, audit, std::ranges::any_of(rules, &ExistingRule::is_loaded), made);
    if (!inventory.is_known() && !rules.empty())
      made.omissions.push_back({"audit", "whether the metrics exist", "Only a Prometheus knows. Give --prometheus."});
  }
  if (!request.makes_alerts) return made;
  choose_alerts(groups, rules, audit, made);
  omit_what_has_no_alert(traits, made);
  made.guardrails = request.as_rule_file ? rule_file_of(groups) : rule_objects_of(groups, cluster);
  return made;
}

}  // namespace podfit::alerts

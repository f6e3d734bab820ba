#include "analysis/alerts/audit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/alerts/topics.hpp"
#include "base/text.hpp"
#include "model/withheld.hpp"

namespace podfit::alerts {
namespace {

Finding finding_about(const ExistingRule& rule, std::string id, Severity severity, std::string_view what) {
  Finding finding{std::move(id), severity,
                  fmt::format("{} {} {}", rule.is_alert ? "alert" : "recording rule", rule.name, what), rule.object};
  finding.key = rule.group + '/' + rule.name;
  if (const auto span = rule.written["expr"].span())
    finding.labels.push_back({span});
  else
    finding.details.push_back({fmt::format("It is in group {} of {}.", rule.group, rule.source)});
  return finding;
}

}  // namespace

Audit::Audit(std::span<const ExistingRule> rules, const Inventory& inventory) : m_inventory(inventory) {
  for (const auto& rule : rules) {
    if (!rule.is_alert) m_recorded.emplace(rule.name, m_entries.size());
    m_entries.push_back(
        {&rule, is_withheld(rule.expression) ? fail("the snapshot withholds it") : scan_expression(rule.expression)});
  }
  for (auto& entry : m_entries) {
    if (entry.rule->is_alert && gives_results(entry)) add_inputs(entry);
  }
}

bool Audit::exists(const std::string& metric) const {
  if (m_recorded.contains(metric) || m_inventory.shows(metric)) return true;
  return m_inventory.may_have(metric) && meant_by(metric).empty();
}

bool Audit::gives_results(const Entry& entry) const {
  return entry.expression && entry.rule->last_error.empty() &&
         entry.expression->need.is_met([&](const std::string& metric) { return exists(metric); });
}

void Audit::add_inputs(Entry& entry) const {
  std::set<std::string_view> followed;
  std::vector<const Entry*> waiting = {&entry};
  while (!waiting.empty()) {
    const auto& selectors = waiting.back()->expression->selectors;
    waiting.pop_back();
    for (const auto& selector : selectors) {
      if (selector.is_negated || is_for_some_workloads(selector)) continue;
      entry.inputs.push_back(&selector);
      for (const auto& name : selector.names) {
        if (!followed.insert(name).second) continue;
        for (auto [each, last] = m_recorded.equal_range(name); each != last; ++each) {
          if (gives_results(m_entries[each->second])) waiting.push_back(&m_entries[each->second]);
        }
      }
    }
  }
}

std::vector<const ExistingRule*> Audit::doing_the_job_of(std::string_view alert) const {
  const auto& topic = topic_of(alert);
  std::vector<const ExistingRule*> found;
  for (const auto& entry : m_entries) {
    if (!entry.rule->is_alert || !gives_results(entry)) continue;
    if (is_own_alert(entry.rule->name) ? entry.rule->name == alert
                                       : topic.is_watched({*entry.expression, entry.inputs}))
      found.push_back(entry.rule);
  }
  return found;
}

std::string Audit::explain_missing(const std::string& metric) const {
  if (const auto meant = meant_by(metric); !meant.empty()) return fmt::format("nothing exports it; write {}", meant);
  for (const auto other : other_names_of(metric)) {
    if (m_inventory.shows(other)) return fmt::format("this release of its exporter has {}", other);
  }
  std::vector<std::string_view> known(m_inventory.names().begin(), m_inventory.names().end());
  for (const auto& each : m_recorded) known.emplace_back(each.first);
  if (const auto close = nearest(metric, known)) return fmt::format("did you mean {}?", *close);
  return fmt::format("it had no series in the last {} days", k_inventory_days);
}

std::optional<Finding> Audit::missing_metrics(const Entry& entry) const {
  std::vector<std::string> missing;
  for (const auto& selector : entry.expression->selectors) {
    if (std::ranges::any_of(selector.names, [&](const std::string& name) { return exists(name); })) continue;
    for (const auto& name : selector.names) {
      if (std::ranges::count(missing, name) == 0) missing.push_back(name);
    }
  }
  if (missing.empty()) return std::nullopt;
  const bool works = entry.expression->need.is_met([&](const std::string& metric) { return exists(metric); });
  // podfit's own alerts provide for objects that the cluster may have later.
  if (works && (is_own_alert(entry.rule->name) || entry.rule->name.starts_with("podfit:"))) return std::nullopt;
  const auto* const outcome = entry.rule->is_alert ? "can never fire: it needs" : "records nothing: it needs";
  auto finding = finding_about(*entry.rule, "alert-metric-missing", works ? Severity::Note : Severity::Warning,
                               fmt::format("{} {}, which {} not exist", works ? "names" : outcome, abridged(missing),
                                           missing.size() == 1 ? "does" : "do"));
  auto& detail = finding.details.emplace_back();
  constexpr std::size_t k_most_explained = 10;
  for (const auto& name : std::span(missing).first(std::min(missing.size(), k_most_explained)))
    detail.rows.push_back({name, explain_missing(name)});
  if (meant_by(missing.front()).empty() && !detail.rows.front().text.ends_with('?') &&
      other_names_of(missing.front()).empty())
    finding.help = how_to_export(missing.front());
  return finding;
}

std::vector<Finding> Audit::findings() const {
  std::vector<Finding> found;
  for (const auto& entry : m_entries) {
    const auto& rule = *entry.rule;
    if (!rule.last_error.empty())
      found.push_back(
          finding_about(rule, "alert-rule-broken", Severity::Warning, "fails in Prometheus: " + rule.last_error));
    if (!entry.expression) {
      // A server that has loaded it knows more than PromQL.
      const bool may_work = rule.is_loaded || is_withheld(rule.expression);
      found.push_back(finding_about(rule, "alert-rule-broken", may_work ? Severity::Note : Severity::Warning,
                                    "cannot be read as PromQL: " + entry.expression.error().message));
    } else if (auto finding = missing_metrics(entry)) {
      found.push_back(std::move(*finding));
    }
  }
  return found;
}

}  // namespace podfit::alerts

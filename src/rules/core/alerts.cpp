#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

const Rule k_alert_area_uncovered{
    "alert-area-uncovered", Severity::Note, "no alert watches something that fails in this cluster",
    "Users notice first. An alert that can never fire does not count, nor does one for some namespaces only.",
    "Apply what `podfit guardrails --only alerts` prints."};

const Rule k_alert_metric_missing{
    "alert-metric-missing", Severity::Warning, "an alerting or recording rule names a metric that does not exist",
    "Prometheus evaluates it to nothing, with no error, so the alert looks healthy and never fires. It is only a note "
    "if the rule gives results without that metric.",
    "Correct the name, scrape the metric's exporter, or remove the rule."};

const Rule k_alert_rule_broken{
    "alert-rule-broken", Severity::Warning, "an alerting or recording rule cannot be read or evaluated",
    "A rule whose evaluation fails never fires, and one that cannot be parsed keeps its whole file from loading. It is "
    "only a note if the server has loaded what podfit cannot read.",
    "Correct the expression. `promtool check rules` shows what is wrong with it."};

}  // namespace

std::span<const Rule* const> alert_rules() {
  static const Rule* const k_table[] = {&k_alert_area_uncovered, &k_alert_metric_missing, &k_alert_rule_broken};
  return k_table;
}

}  // namespace podfit::rules

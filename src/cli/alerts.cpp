#include "cli/alerts.hpp"

namespace podfit::cli {

Result<guardrails::Plan> plan_alerts(const Options&, const Inputs&, bool makes_alerts, bool audits) {
  guardrails::Plan plan;
  if (makes_alerts) plan.omissions.push_back({"alerts", "every alert", "this version makes none"});
  if (audits) plan.omissions.push_back({"audit", "every rule", "this version reads none"});
  return plan;
}

}  // namespace podfit::cli

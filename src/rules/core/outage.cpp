#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

const Rule k_outage_unrecoverable{
    "outage-unrecoverable", Severity::Error, "a pod does not come back when its node goes away",
    "Its replacement stays Pending or is refused, or nothing replaces it: it has no controller, or its controller "
    "waits for a node that cannot answer. It is not reported where an autoscaler adds a node that the replacement "
    "can use.",
    "Keep spare room that the pod may use, or loosen the rule that keeps it off the other nodes."};

const Rule k_outage_downtime{
    "outage-downtime", Severity::Warning, "a workload has no ready replica until its pods are replaced",
    "All of its ready pods go at once. After a node fails, they are evicted only when their toleration runs out, "
    "which by default takes five minutes.",
    "Run two replicas or more, spread over nodes and zones. For drains, add a PodDisruptionBudget too."};

const Rule k_drain_blocked{
    "drain-blocked", Severity::Error, "a drain or an upgrade never ends",
    "A PodDisruptionBudget never allows an eviction, a pod has two budgets or no controller, or an annotation keeps a "
    "pod or a node from being disrupted.",
    "Let the budget allow one disruption, and leave room for the replacement to turn ready."};

}  // namespace

std::span<const Rule* const> outage_rules() {
  static const Rule* const k_table[] = {&k_outage_unrecoverable, &k_outage_downtime, &k_drain_blocked};
  return k_table;
}

}  // namespace podfit::rules

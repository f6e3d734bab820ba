#include <fmt/core.h>

#include "analysis/why/case.hpp"
#include "analysis/why/replay.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"
#include "workload/controller.hpp"
#include "workload/makers.hpp"
#include "workload/serving/kinds.hpp"

namespace podfit::why {

void mark_as_expected(Finding& finding) {
  constexpr std::string_view k_lead = "Kubernetes says";
  for (auto& detail : finding.details) {
    if (detail.text.starts_with(k_lead)) detail.text.replace(0, k_lead.size(), "podfit expects");
  }
}

void Case::run() {
  const auto& replayed = m_inquest.replayed[m_slot];
  if (replayed.workload && replayed.applied.refusals.empty()) m_replayed = *replayed.workload;
  observe();
  if (const auto stuck = stuck_pod(m_cluster, m_live)) explain_pending(*stuck);
  if (m_live.focus.empty()) explain_missing_pods();
  explain_placed_pods();
  if (m_live.focus.empty()) explain_owner();
  if (!m_inquest.scope.name.empty() && !has_findings()) explain_healthy();
  m_out.pod = masked(m_out.pod.without("status").with({"metadata", "managedFields"}, Value()))
                  .with({"status", "qosClass"}, Value::string(qos_class(m_out.pod["spec"])));
  if (!m_out.pod["spec"]) m_out.pod = {};
  m_result.outcomes.push_back(outcome(m_out));
}

Attribution Case::attribution_of(PodId pod) const {
  return attribute(text_of(m_cluster, pod), m_cluster, m_inquest.settings.plugins);
}

ObjectOutcome Case::outcome(WorkloadOutcome workload) const {
  return {{m_live.object ? m_live.object : object_named(m_live.name)}, std::move(workload)};
}

Finding& Case::add(Finding finding, std::string cause, std::int64_t pods) {
  finding.slot = m_slot;
  if (pods > 0) m_shares.push_back({m_slot, finding.rule, finding.key, std::move(cause), pods});
  return m_result.findings.emplace_back(std::move(finding));
}

Finding Case::about(std::string rule, Severity severity, std::string_view text) const {
  return {std::move(rule), severity, fmt::format("{}: {}", m_live.name.str(), text), m_live.name};
}

bool Case::is_scaled_to_zero() const {
  if (!m_live.is_custom() || m_out.scheduled + m_out.pending > 0) return false;
  const auto under = workloads_under(m_cluster, m_live.object);
  if (under.empty()) {
    const auto& ready = condition_of(m_live.object, "Ready");
    return m_replayed.strategy == workload::k_cold_start && m_replayed.roles.size() == 1 &&
           (!ready || ready["status"].text() == "True");
  }
  return std::ranges::all_of(under, [](const Value& each) { return each["spec"]["replicas"].integer_or(1) == 0; });
}

void Case::observe() {
  const auto& object = m_live.object;
  const auto controller = object ? make_controller({m_cluster, object, object}) : nullptr;
  m_out.is_observed = true;
  m_out.pod = m_replayed.pod;
  m_out.roles = m_replayed.roles;
  m_out.focus = m_replayed.focus;
  for (const auto id : m_live.pods) {
    const auto& pod = m_cluster.pod(id);
    if (!pod.is_active()) continue;
    const bool is_updated = controller == nullptr || controller->is_updated(m_cluster, id);
    m_current_pods += is_updated ? 1 : 0;
    if (is_waiting(m_cluster, id)) {
      ++m_out.pending;
      continue;
    }
    ++(is_updated ? m_out.updated_pods : m_out.old_pods);
    if (pod.node != k_no_node) m_out.placements.push_back({pod.name, m_cluster.nodes()[pod.node].name});
  }
  std::ranges::sort(m_out.placements, {}, &Placement::pod);
  m_out.scheduled = m_out.updated_pods + m_out.old_pods;
  m_out.desired = controller != nullptr ? controller->desired() : m_out.scheduled + m_out.pending;
  if (is_scaled_to_zero()) m_out.desired = 0;
  // The replay speaks of the pods as they are only if it has placed no more of them.
  if (m_replayed.scheduled == 0) m_out.partial_gangs = m_replayed.partial_gangs;
  if (m_cluster.nodes().size() == 0)
    m_out.desired = object["status"]["desiredNumberScheduled"].integer_or(m_out.desired);
  // With no ReplicaSets, only the Deployment's own count tells its new pods from its old ones.
  if (m_live.name.kind == "Deployment" && !m_cluster.shows("ReplicaSet", m_live.name.namespace_name) &&
      object["status"]["replicas"])
    m_current_pods = std::min(m_current_pods, object["status"]["updatedReplicas"].integer_or(0));
  if (controller != nullptr) m_out.strategy = controller->strategy();
}

std::vector<Share> explain(const Inquest& inquest, CheckResult& result) {
  const Events events(inquest.cluster, inquest.scope.namespace_name);
  std::vector<Share> shares;
  for (std::size_t slot = 0; slot < inquest.workloads.size(); ++slot) Case(inquest, events, slot, result, shares).run();
  return shares;
}

}  // namespace podfit::why

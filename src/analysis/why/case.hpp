#pragma once

#include <algorithm>

#include "analysis/why/attribution.hpp"
#include "analysis/why/events.hpp"
#include "analysis/why/prospect.hpp"
#include "analysis/why/why.hpp"

namespace podfit::why {

/// For a message that is podfit's own, and that the cluster has not given.
void mark_as_expected(Finding& finding);

/// Explains one workload.
class Case {
 public:
  Case(const Inquest& inquest, const Events& events, std::size_t slot, CheckResult& result, std::vector<Share>& shares)
      : m_inquest(inquest),
        m_cluster(inquest.cluster),
        m_events(events),
        m_slot(slot),
        m_live(inquest.workloads[slot]),
        m_result(result),
        m_shares(shares),
        m_first_finding(result.findings.size()) {}

  void run();

 private:
  bool has_findings() const { return m_result.findings.size() > m_first_finding; }
  std::int64_t missing() const { return std::max<std::int64_t>(m_out.desired - m_current_pods, 0); }
  bool is_asked_about(PodId pod) const { return m_live.focus.empty() || m_cluster.pod(pod).name == m_live.focus; }
  Attribution attribution_of(PodId pod) const;
  ObjectOutcome outcome(WorkloadOutcome workload) const;
  Finding& add(Finding finding, std::string cause, std::int64_t pods);
  Finding about(std::string rule, Severity severity, std::string_view text) const;

  /// Its controller plays a cold start, which is yet to come.
  bool is_scaled_to_zero() const;
  void observe();

  /// Of a copy of the pod whose values know their origins, so that each cause can be traced.
  Diagnosis diagnose(PodId id, const Value& traced) const;
  void explain_pending(PodId id);

  /// A pod that waits for a node on its way is no failure, unless that node is only for a device it never asked for.
  void weigh(const Prospect& prospect, bool lacks_only_injected, Finding& finding, std::string& cause);

  /// Where podfit's own view of the pod is not the scheduler's; empty if they agree.
  std::string compare(const Diagnosis& own, const std::string& reported, const std::string& blind, PodId id) const;

  /// Of the pod's claims, of autoscalers, and of its Pending siblings where they say something else.
  std::vector<Detail::Row> other_reports(PodId id, const Value& text) const;
  void explain_missing_pods();

  /// The controller is still at work, and will not get through.
  void explain_prospect();
  void explain_placed_pods();

  /// What the workload's own status says: as a last paragraph, or as a finding if there is no other.
  void explain_owner();

  /// Pods are missing, and neither the cluster nor podfit's own admission gives a reason.
  void explain_silence();

  /// A pod that runs may still hold a device that it never asked for.
  void explain_healthy();

  const Inquest& m_inquest;
  Cluster& m_cluster;
  const Events& m_events;
  std::size_t m_slot;
  const LiveWorkload& m_live;
  CheckResult& m_result;
  std::vector<Share>& m_shares;
  std::size_t m_first_finding;
  WorkloadOutcome m_replayed;
  WorkloadOutcome m_out;
  std::int64_t m_current_pods = 0;  ///< Active and of the latest template, with a node or without.
};

}  // namespace podfit::why

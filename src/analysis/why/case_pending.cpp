// The part of `Case` that explains a pod with no node.

#include <fmt/core.h>

#include "analysis/failures.hpp"
#include "analysis/why/case.hpp"
#include "analysis/why/complaints.hpp"
#include "analysis/why/replay.hpp"
#include "base/text.hpp"
#include "scheduler/scheduler.hpp"
#include "simulation/run.hpp"

namespace podfit::why {
namespace {

/// A StatefulSet's claims and a DaemonSet's node are what the workload asks for, so its controller is not to blame.
Value without_controllers_part(const Value& traced, const Value& plain) {
  const auto owner = controller_of(plain)["kind"].text();
  if (owner != "StatefulSet" && owner != "DaemonSet") return traced;
  const auto* field = owner == "StatefulSet" ? "volumes" : "affinity";
  return traced.with({"spec", field}, plain["spec"][field]);
}

}  // namespace

Diagnosis Case::diagnose(PodId id, const Value& traced) const {
  const Cluster::Fork fork(m_cluster);
  auto copy = m_cluster.pod(id);
  auto spec = PodSpec::decode(traced);
  spec.priority = m_cluster.spec_of(id).priority;
  copy.shape = m_cluster.add_shape(PodShape::decode(traced, std::make_shared<const PodSpec>(std::move(spec))));
  m_cluster.update_pod(id, [](Pod& changed) {
    changed.phase = Pod::Phase::Deleted;
    changed.nominated = k_no_node;
  });
  const auto added = m_cluster.add_pod(std::move(copy));
  Scheduler scheduler(m_cluster, m_inquest.settings.scheduler);
  return scheduler::diagnose(scheduler.cycle_for(added));
}

void Case::explain_pending(PodId id) {
  const auto& pod = m_cluster.pod(id);
  const auto attribution = attribution_of(id);
  const auto reported = scheduler_sentence(pod.reported.text());
  auto blind = scheduling_obstacle(m_cluster.spec_of(id), m_cluster, m_inquest.settings.scheduler);
  if (m_cluster.nodes().size() == 0 || pod.elsewhere) blind = "podfit cannot see the nodes";
  const auto traced = without_controllers_part(attribution.pod, text_of(m_cluster, id));
  const auto own = blind.empty() ? diagnose(id, traced) : Diagnosis();

  m_out.verdict = Verdict::Pending;
  m_out.stuck_pod = pod.name;
  m_out.pod = attribution.pod;
  m_out.stuck_tree = traced;
  m_out.diagnosis = own.fits ? Diagnosis() : own;
  if (!reported.empty()) m_out.diagnosis.message = reported;
  m_out.message = m_out.diagnosis.message;
  m_out.answers = m_replayed.answers;
  const auto events = m_events.about(attribution.pod);
  const auto prospect = prospect_of({id, !m_live.focus.empty(), events}, m_replayed, m_cluster, m_inquest.now);
  auto finding = pending_finding(outcome(m_out), m_cluster);
  if (reported.empty()) mark_as_expected(finding);
  if (finding.help.empty() && !traced["spec"]["schedulingGates"].empty())
    finding.help = "the controller that added a gate removes it, so see whether that runs and what it waits for";
  if (finding.help.empty() && m_live.name.kind == "JobSet")
    finding.help = "its Jobs keep their templates, so an edit counts only once the JobSet is deleted and created again";
  auto cause = pending_cause(m_out);
  if (cause.empty()) cause = reported_cause(reported);
  auto& details = finding.details;
  if (auto remark = compare(own, reported, blind, id); !remark.empty()) details.push_back({std::move(remark)});
  weigh(prospect, lacks_only_injected_devices(own, traced), finding, cause);
  auto others = other_reports(id, attribution.pod);
  std::erase_if(others, [&](const Detail::Row& row) {
    return std::ranges::count(prospect.against, row.text, &Detail::Row::text) > 0;
  });
  if (!others.empty()) details.push_back({"The cluster also reports:", std::move(others)});
  for (auto& detail : describe(attribution)) details.push_back(std::move(detail));
  // A pod that fits and has not been turned down is most likely only seconds old.
  if ((own.fits && reported.empty()) || pod.nominated != k_no_node)
    finding.severity = std::min(finding.severity, Severity::Warning);
  add(std::move(finding), std::move(cause), m_live.focus.empty() ? m_out.pending : 1);
}

void Case::weigh(const Prospect& prospect, bool lacks_only_injected, Finding& finding, std::string& cause) {
  const auto& [verdict, expected, against] = prospect;
  if (!against.empty()) {
    finding.details.push_back({expected.empty()
                                   ? "The autoscaler reports:"
                                   : fmt::format("podfit expects that {}. But the cluster reports:", expected),
                               against});
    if (!expected.empty() && !lacks_only_injected) cause = "an autoscaler that adds no node";
  } else if (verdict == Verdict::Pending) {
    if (!m_replayed.scale_ups.empty() && !m_replayed.unplaced_live_pods.empty())
      finding.details.push_back({fmt::format("{}, which is not enough for all.", describe_scale_ups(m_replayed))});
  } else if (lacks_only_injected) {
    finding.details.push_back({verdict == Verdict::ScalesUp
                                   ? fmt::format("It runs only once {}, for a device that it does not use.", expected)
                                   : "An autoscaler might buy a node for it, for a device that it does not use."});
  } else {
    const bool is_sure = verdict == Verdict::ScalesUp;
    m_out.verdict = verdict;
    if (is_sure) m_out.scale_ups = m_replayed.scale_ups;
    if (!is_sure) m_out.unknowns = {expected};
    finding.rule = is_sure ? "scales-up" : "not-evaluated";
    finding.severity = is_sure ? Severity::Note : Severity::Warning;
    finding.message += (is_sure ? " until " : ": ") + expected;
    cause = is_sure ? "a wait for new nodes" : "a wait for nodes that an autoscaler might add";
  }
}

std::string Case::compare(const Diagnosis& own, const std::string& reported, const std::string& blind, PodId id) const {
  const auto& pod = m_cluster.pod(id);
  if (pod.nominated != k_no_node)
    return fmt::format("It has preempted pods on {}, and waits until they are gone.",
                       m_cluster.nodes()[pod.nominated].name.text());
  auto silence =
      fmt::format("The scheduler {} has said nothing of pod {} yet; if it stays so, see whether that scheduler runs.",
                  quote(m_cluster.spec_of(id).scheduler_name.text()), pod.name);
  if (!blind.empty())
    return reported.empty() ? silence : fmt::format("Its other blockers cannot be listed: {}.", blind);
  if (own.fits && m_cluster.coverage().hides("Pod"))
    return "What fills the nodes cannot be listed: podfit cannot see the pods of other namespaces.";
  if (own.fits) {
    return reported.empty() ? "podfit finds a node for it. " + silence
                            : "podfit differs, and finds a node for it. Either room was freed since the scheduler's "
                              "last try, or the "
                              "scheduler has plugins or settings of its own, which --scheduler-config tells podfit.";
  }
  if (reported.empty()) return silence;
  if (own.message == reported || m_cluster.coverage().hides("Pod")) return {};
  return "podfit differs, and the rows above are its own. Of the cluster as it is now, it expects: " + own.message;
}

std::vector<Detail::Row> Case::other_reports(PodId id, const Value& text) const {
  constexpr std::size_t k_most_rows = 5;
  std::vector<Detail::Row> rows;
  const auto note = [&](std::string subject, const std::string& message) {
    if (rows.size() < k_most_rows && !message.empty() && std::ranges::count(rows, message, &Detail::Row::text) == 0)
      rows.push_back({std::move(subject), message});
  };
  for (const auto claim : m_cluster.pod(id).claims) {
    const auto object = m_cluster.objects().find("PersistentVolumeClaim", m_live.name.namespace_name, claim.text());
    const auto events = m_events.about(object);
    if (!events.empty() && object["status"]["phase"].text() != "Bound")
      note("claim " + claim.str(), events.front().message);
  }
  const auto events = m_events.about(text);
  const auto other = std::ranges::find_if(events, [](const Event& each) { return each.reason != "FailedScheduling"; });
  if (other != events.end()) note(other->reason, other->message);
  const auto own = scheduler_sentence(m_cluster.pod(id).reported.text());
  for (const auto sibling : m_live.pods) {
    const auto sentence = scheduler_sentence(m_cluster.pod(sibling).reported.text());
    if (is_asked_about(sibling) && is_waiting(m_cluster, sibling) && sentence != own)
      note("pod " + m_cluster.pod(sibling).name, sentence);
  }
  return rows;
}

}  // namespace podfit::why

// The part of `Case` that explains pods which do not exist, and rollouts that do not go on.

#include <fmt/core.h>

#include "admission/server_answer.hpp"
#include "analysis/failures.hpp"
#include "analysis/why/case.hpp"
#include "analysis/why/complaints.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"

namespace podfit::why {

void Case::explain_missing_pods() {
  if (!m_live.object || m_live.name.kind == "Pod") return;
  if (is_scaled_to_zero() || (m_live.is_custom() && m_out.desired == 0)) return explain_prospect();
  if (missing() == 0) return;
  const auto [reported, creator] = reported_refusal(m_cluster, m_events, m_live);
  auto refused = m_out;
  refused.verdict = Verdict::Rejected;
  refused.updated_pods = m_current_pods;
  refused.stuck_pod.clear();
  refused.pod = m_replayed.pod;
  // A refusal that the simulation meets only after it has made more pods is yet to come.
  const bool is_now = m_replayed.scheduled + m_replayed.pending == 0 || !reported.empty();
  if (is_now) refused.refusals = m_replayed.refusals;
  if (reported.empty() && refused.refusals.empty()) return explain_prospect();

  const auto predicted = refused.refusals.empty() ? "" : refused.refusals.front().message;
  const bool agrees = reported.empty() || is_same_refusal(scrubbed(predicted, m_live.object), reported);
  // A refusal of a CronJob's Job comes before any of its pods.
  const bool is_of_job = reported.starts_with("jobs.batch ");
  const bool is_same_kind =
      !predicted.empty() && refuser(predicted) == refuser(reported) && !is_denial(reported) && !is_of_job;
  if (!agrees && !is_same_kind) refused.refusals.insert(refused.refusals.begin(), {refuser(reported), reported});
  if (!reported.empty()) refused.refusals.front().message = reported;

  auto finding = refusal_finding(outcome(refused), m_cluster);
  if (reported.empty()) {
    mark_as_expected(finding);
    finding.details.push_back({"That is podfit's prediction: the cluster shows no such condition or Event."});
  }
  if (!agrees && !predicted.empty() && !is_of_job)
    finding.details.push_back({"podfit differs. Of the cluster as it is now, it expects: " + predicted});
  if (!agrees && predicted.empty())
    finding.details.push_back({unforeseen_refusal(reported, m_replayed, m_cluster, m_live.name)});
  if (!reported.empty()) {
    finding.details.push_back(
        {fmt::format("{} retries with a growing delay. Once the cause is cured, any edit of it, such as an "
                     "annotation, makes it retry at once.",
                     creator.str())});
  }
  add(std::move(finding), refusal_cause(refused.refusals.front(), refused.pod, m_live.name.namespace_name), missing());
  if (m_out.verdict == Verdict::Pending) return;
  m_out.verdict = Verdict::Rejected;
  m_out.message = refused.refusals.front().message;
}

void Case::explain_prospect() {
  if (m_out.pending > 0 || m_replayed.verdict > Verdict::Rejected) return;
  auto ahead = m_replayed;
  auto finding = ahead.verdict == Verdict::Pending ? pending_finding(outcome(ahead), m_cluster)
                                                   : refusal_finding(outcome(ahead), m_cluster);
  if (m_live.is_custom() && ahead.roles.empty()) {
    m_out.verdict = ahead.verdict;
    m_out.message = ahead.message;
    add(std::move(finding), "an operator that makes no pods of it", 1);
    return;
  }
  finding.severity = Severity::Warning;
  finding.message += is_scaled_to_zero() ? ", once it scales up from zero" : ", once its controller gets that far";
  add(std::move(finding), {}, 0);
}

void Case::explain_owner() {
  const auto& object = m_live.object;
  const auto& failed = condition_of(object, "Failed");
  const auto& progress = condition_of(object, "Progressing");
  const bool has_failed = m_live.name.kind == "Job" && failed["status"].text() == "True";
  const bool is_overdue = progress["reason"].text() == "ProgressDeadlineExceeded";
  const auto message = has_failed ? failed["message"].str() : (is_overdue ? progress["message"].str() : "");
  const auto rollout = m_out.old_pods == 0
                           ? ""
                           : fmt::format("Its rollout ({}) stands at {} and {}.", m_out.strategy,
                                         counted(m_out.old_pods, "old pod"), counted(m_out.updated_pods, "new pod"));
  const auto findings = std::span(m_result.findings).subspan(m_first_finding);
  const auto first = std::ranges::find_if(
      findings, [&](const Finding& each) { return each.severity == Severity::Error || each.rule == "pod-not-ready"; });
  if (first != findings.end()) {
    if (!rollout.empty() && m_out.verdict == Verdict::Runs) first->details.push_back({rollout});
    if (!message.empty()) first->details.push_back({fmt::format("The {} reports: {}", m_live.name.kind, message)});
    if (!message.empty()) first->severity = Severity::Error;
    return;
  }
  const bool is_paused = object["spec"]["paused"].is_true() && m_out.old_pods > 0;
  const bool is_held = m_out.old_pods > 0 && !m_inquest.scope.name.empty() && m_replayed.old_pods > 0 &&
                       m_replayed.verdict == Verdict::Runs;
  if (message.empty() && !is_paused && !is_held) return explain_silence();
  auto finding = has_failed
                     ? about("pod-failed", Severity::Error, fmt::format("it has failed ({})", failed["reason"].text()))
                     : about("rollout-stalled", is_overdue ? Severity::Error : Severity::Warning,
                             is_overdue ? "its rollout is past its deadline"
                                        : fmt::format("its rollout is held back ({})", m_out.strategy));
  finding.kubernetes_message = message;
  finding.details = {{rollout}, {message.empty() ? "" : "Kubernetes says: " + message}};
  if (is_paused && !m_live.is_custom())
    finding.help =
        fmt::format("kubectl rollout resume -n {} deployment/{}", m_live.name.namespace_name, m_live.name.name);
  add(std::move(finding), has_failed ? failed["reason"].str() : "a rollout that does not go on",
      std::max<std::int64_t>(m_out.old_pods, 1));
}

void Case::explain_silence() {
  const auto& kind = m_live.name.kind;
  const auto& status = m_live.object["status"];
  const auto existing = m_out.scheduled + m_out.pending;
  const auto is_changing = [&](PodId id) { return m_cluster.pod(id).exists() && !m_cluster.pod(id).is_available(); };
  const bool has_begun = kind == "Job" && (!m_live.pods.empty() || status["succeeded"] || status["conditions"]);
  if (has_findings() || existing >= m_out.desired || kind == "CronJob" || has_begun ||
      std::ranges::any_of(m_live.pods, is_changing))
    return;
  auto finding = about("rollout-stalled", Severity::Warning,
                       fmt::format("only {} of {} pods exist, and nothing says why", existing, m_out.desired));
  if (m_live.object["spec"]["paused"].is_true()) {
    finding.help = "it is paused";
  } else if (!m_cluster.shows("Event", m_live.name.namespace_name)) {
    finding.help = "podfit sees no Events, where a webhook's or a policy's refusal would be";
  } else {
    finding.help = "if it stays so, see whether the controller manager runs";
  }
  if (m_out.verdict == Verdict::Runs) m_out.verdict = Verdict::Unknown;
  add(std::move(finding), "a controller that has not made its pods", m_out.desired - existing);
}

}  // namespace podfit::why

#include "analysis/why/why.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/server_answer.hpp"
#include "analysis/failures.hpp"
#include "analysis/origins.hpp"
#include "analysis/why/attribution.hpp"
#include "analysis/why/complaints.hpp"
#include "analysis/why/prospect.hpp"
#include "analysis/why/replay.hpp"
#include "analysis/why/symptoms.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"
#include "scheduler/scheduler.hpp"
#include "simulation/run.hpp"

namespace podfit::why {
namespace {

/// A container that has been ready for longer than this is no longer news.
constexpr std::int64_t k_recent_seconds = 3600;

/// A pod that has had its node for less than this is given time to start.
constexpr std::int64_t k_start_seconds = 120;

/// For a message that is podfit's own, and that the cluster has not given.
void mark_as_expected(Finding& finding) {
  constexpr std::string_view k_lead = "Kubernetes says";
  for (auto& detail : finding.details) {
    if (detail.text.starts_with(k_lead)) detail.text.replace(0, k_lead.size(), "podfit expects");
  }
}

/// A StatefulSet's claims and a DaemonSet's node are what the workload asks for, so its controller is not to blame.
Value without_controllers_part(const Value& traced, const Value& plain) {
  const auto owner = controller_of(plain)["kind"].text();
  if (owner != "StatefulSet" && owner != "DaemonSet") return traced;
  const auto* field = owner == "StatefulSet" ? "volumes" : "affinity";
  return traced.with({"spec", field}, plain["spec"][field]);
}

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

  void run() {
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

 private:
  bool has_findings() const { return m_result.findings.size() > m_first_finding; }
  std::int64_t missing() const { return std::max<std::int64_t>(m_out.desired - m_current_pods, 0); }
  bool is_asked_about(PodId pod) const { return m_live.focus.empty() || m_cluster.pod(pod).name == m_live.focus; }
  Attribution attribution_of(PodId pod) const {
    return attribute(text_of(m_cluster, pod), m_cluster, m_inquest.settings.plugins);
  }

  ObjectOutcome outcome(WorkloadOutcome workload) const {
    const auto& name = m_live.name;
    const auto stub =
        Value::object({{"apiVersion", Value::string(name.api_version)}, {"kind", Value::string(name.kind)}})
            .with({"metadata", "name"}, Value::string(name.name))
            .with({"metadata", "namespace"}, Value::string(name.namespace_name));
    return {{m_live.object ? m_live.object : stub}, std::move(workload)};
  }

  Finding& add(Finding finding, std::string cause, std::int64_t pods) {
    finding.slot = m_slot;
    if (pods > 0) m_shares.push_back({m_slot, finding.rule, finding.key, std::move(cause), pods});
    return m_result.findings.emplace_back(std::move(finding));
  }

  Finding about(std::string rule, Severity severity, std::string_view text) const {
    return {std::move(rule), severity, fmt::format("{}: {}", m_live.name.str(), text), m_live.name};
  }

  void observe() {
    const auto& object = m_live.object;
    const auto controller = object ? make_controller({m_cluster, object, object}) : nullptr;
    m_out.is_observed = true;
    m_out.pod = m_replayed.pod;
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
    if (m_cluster.nodes().size() == 0)
      m_out.desired = object["status"]["desiredNumberScheduled"].integer_or(m_out.desired);
    // With no ReplicaSets, only the Deployment's own count tells its new pods from its old ones.
    if (m_live.name.kind == "Deployment" && !m_cluster.shows("ReplicaSet", m_live.name.namespace_name) &&
        object["status"]["replicas"])
      m_current_pods = std::min(m_current_pods, object["status"]["updatedReplicas"].integer_or(0));
    if (controller != nullptr) m_out.strategy = controller->strategy();
  }

  /// Of a copy of the pod whose values know their origins, so that each cause can be traced.
  Diagnosis diagnose(PodId id, const Value& traced) const {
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

  void explain_pending(PodId id) {
    const auto& pod = m_cluster.pod(id);
    const auto attribution = attribution_of(id);
    const auto reported = scheduler_sentence(pod.reported.text());
    auto blind = scheduling_obstacle(m_cluster.spec_of(id), m_inquest.settings.scheduler);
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

  /// A pod that waits for a node on its way is no failure, unless that node is only for a device it never asked for.
  void weigh(const Prospect& prospect, bool lacks_only_injected, Finding& finding, std::string& cause) {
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

  /// Where podfit's own view of the pod is not the scheduler's; empty if they agree.
  std::string compare(const Diagnosis& own, const std::string& reported, const std::string& blind, PodId id) const {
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

  /// Of the pod's claims, of autoscalers, and of its Pending siblings where they say something else.
  std::vector<Detail::Row> other_reports(PodId id, const Value& text) const {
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
    const auto other =
        std::ranges::find_if(events, [](const Event& each) { return each.reason != "FailedScheduling"; });
    if (other != events.end()) note(other->reason, other->message);
    const auto own = scheduler_sentence(m_cluster.pod(id).reported.text());
    for (const auto sibling : m_live.pods) {
      const auto sentence = scheduler_sentence(m_cluster.pod(sibling).reported.text());
      if (is_asked_about(sibling) && is_waiting(m_cluster, sibling) && sentence != own)
        note("pod " + m_cluster.pod(sibling).name, sentence);
    }
    return rows;
  }

  void explain_missing_pods() {
    if (!m_live.object || m_live.name.kind == "Pod" || missing() == 0) return;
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
    add(std::move(finding), refusal_cause(refused.refusals.front(), refused.pod, m_live.name.namespace_name),
        missing());
    if (m_out.verdict == Verdict::Pending) return;
    m_out.verdict = Verdict::Rejected;
    m_out.message = refused.refusals.front().message;
  }

  /// The controller is still at work, and will not get through.
  void explain_prospect() {
    if (m_out.pending > 0 || m_replayed.verdict > Verdict::Rejected) return;
    auto ahead = m_replayed;
    auto finding = ahead.verdict == Verdict::Pending ? pending_finding(outcome(ahead), m_cluster)
                                                     : refusal_finding(outcome(ahead), m_cluster);
    finding.severity = Severity::Warning;
    finding.message += ", once its controller gets that far";
    add(std::move(finding), {}, 0);
  }

  void explain_placed_pods() {
    struct Group {
      Symptom symptom;
      Attribution attribution;
      std::vector<std::string> pods = {};
      bool is_over = true;  ///< Its pods have all finished.
    };
    std::vector<Group> groups;
    for (const auto id : m_live.pods) {
      const auto text = is_asked_about(id) && !is_waiting(m_cluster, id) ? text_of(m_cluster, id) : Value();
      for (const auto& plain : text ? symptoms_of(text, m_cluster, m_events) : std::vector<Symptom>()) {
        const bool is_old_news =
            plain.over_since && m_inquest.now && *plain.over_since < *m_inquest.now - k_recent_seconds;
        const bool is_early =
            plain.starting_since && m_inquest.now && *plain.starting_since > *m_inquest.now - k_start_seconds;
        if ((is_old_news || is_early) && m_inquest.scope.name.empty()) continue;
        auto group = std::ranges::find(groups, plain.headline, [](const Group& each) { return each.symptom.headline; });
        if (group == groups.end()) {
          // Tracing origins costs more, and is done for one pod of each group.
          auto attribution = attribution_of(id);
          const auto traced = symptoms_of(attribution.pod, m_cluster, m_events);
          group = groups.insert(
              group, {*std::ranges::find(traced, plain.headline, &Symptom::headline), std::move(attribution)});
        }
        group->pods.push_back(m_cluster.pod(id).name);
        group->symptom.severity = std::max(group->symptom.severity, plain.severity);
        group->is_over = group->is_over && !m_cluster.pod(id).exists();
      }
    }
    const bool has_ended = !m_live.object || m_live.name.kind == "Pod" || condition_of(m_live.object, "Failed");
    for (auto& [symptom, attribution, pods, is_over] : groups) {
      const bool is_replaced = is_over && !has_ended &&
                               (m_live.name.kind == "Job" || m_out.scheduled >= m_out.desired) && m_live.focus.empty();
      auto finding = about(symptom.rule, is_replaced ? Severity::Warning : symptom.severity, symptom.headline);
      finding.key = symptom.headline;
      finding.kubernetes_message = symptom.message;
      finding.help = symptom.help;
      symptom.facts.insert(symptom.facts.begin(),
                           {pods.size() == 1 ? "pod" : counted(std::ssize(pods), "pod"), abridged(pods)});
      if (is_replaced) symptom.facts.push_back({"now", "its controller has replaced it"});
      finding.details.push_back({symptom.message.empty() ? "" : "Kubernetes says: " + symptom.message, symptom.facts});
      if (!attribution.differences.empty()) finding.details.push_back(describe(attribution).front());
      if (m_out.verdict == Verdict::Runs) m_out.pod = attribution.pod;
      if (symptom.rule == "pod-rejected" && !is_replaced && m_out.verdict == Verdict::Runs) {
        m_out.verdict = Verdict::Rejected;
        m_out.message = symptom.message;
      }
      add(std::move(finding), symptom.cause, std::ssize(pods));
    }
  }

  /// What the workload's own status says: as a last paragraph, or as a finding if there is no other.
  void explain_owner() {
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
    const auto first = std::ranges::find_if(findings, [&](const Finding& each) {
      return each.severity == Severity::Error || each.rule == "pod-not-ready";
    });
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
    auto finding =
        has_failed ? about("pod-failed", Severity::Error, fmt::format("it has failed ({})", failed["reason"].text()))
                   : about("rollout-stalled", is_overdue ? Severity::Error : Severity::Warning,
                           is_overdue ? "its rollout is past its deadline"
                                      : fmt::format("its rollout is held back ({})", m_out.strategy));
    finding.kubernetes_message = message;
    finding.details = {{rollout}, {message.empty() ? "" : "Kubernetes says: " + message}};
    if (is_paused)
      finding.help =
          fmt::format("kubectl rollout resume -n {} deployment/{}", m_live.name.namespace_name, m_live.name.name);
    add(std::move(finding), has_failed ? failed["reason"].str() : "a rollout that does not go on",
        std::max<std::int64_t>(m_out.old_pods, 1));
  }

  /// Pods are missing, and neither the cluster nor podfit's own admission gives a reason.
  void explain_silence() {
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

  /// A pod that runs may still hold a device that it never asked for.
  void explain_healthy() {
    const auto shown =
        std::ranges::find_if(m_live.pods, [&](PodId id) { return is_asked_about(id) && text_of(m_cluster, id); });
    if (shown == m_live.pods.end()) return;
    const auto attribution = attribution_of(*shown);
    m_out.pod = attribution.pod;
    for (const auto& container : all_containers(attribution.pod["spec"])) {
      for (const auto& [resource, request] : container["resources"]["requests"].members()) {
        const auto* injector = injector_of(request);
        if (has_findings() || !is_extended_resource(resource) || injector == nullptr ||
            quantity_of(request).is_zero() || injector->actor.find("LimitRange") == std::string::npos) {
          continue;
        }
        auto finding = about("injected-extended-resource", Severity::Warning,
                             fmt::format("it runs, and holds {} that it never asked for", resource));
        finding.details = {describe_injection(container, "requests", resource, m_cluster)};
        finding.help = injection_help(request, resource);
        add(std::move(finding), {}, 0);
      }
    }
  }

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

}  // namespace

std::vector<Share> explain(const Inquest& inquest, CheckResult& result) {
  const Events events(inquest.cluster, inquest.scope.namespace_name);
  std::vector<Share> shares;
  for (std::size_t slot = 0; slot < inquest.workloads.size(); ++slot) Case(inquest, events, slot, result, shares).run();
  return shares;
}

}  // namespace podfit::why

// The part of `Case` that explains pods which have a node.

#include <fmt/core.h>

#include "analysis/origins.hpp"
#include "analysis/why/case.hpp"
#include "analysis/why/replay.hpp"
#include "analysis/why/symptoms.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::why {
namespace {

/// A container that has been ready for longer than this is no longer news.
constexpr std::int64_t k_recent_seconds = 3600;

/// A pod that has had its node for less than this is given time to start.
constexpr std::int64_t k_start_seconds = 120;

}  // namespace

void Case::explain_placed_pods() {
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
        group = groups.insert(group,
                              {*std::ranges::find(traced, plain.headline, &Symptom::headline), std::move(attribution)});
      }
      group->pods.push_back(m_cluster.pod(id).name);
      group->symptom.severity = std::max(group->symptom.severity, plain.severity);
      group->is_over = group->is_over && !m_cluster.pod(id).exists();
    }
  }
  const bool has_ended = !m_live.object || m_live.name.kind == "Pod" || condition_of(m_live.object, "Failed");
  for (auto& [symptom, attribution, pods, is_over] : groups) {
    const bool is_replaced = is_over && !has_ended && (m_live.name.kind == "Job" || m_out.scheduled >= m_out.desired) &&
                             m_live.focus.empty();
    auto finding = about(symptom.rule, is_replaced ? Severity::Warning : symptom.severity, symptom.headline);
    finding.key = without_figures(symptom.headline);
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

void Case::explain_healthy() {
  const auto shown =
      std::ranges::find_if(m_live.pods, [&](PodId id) { return is_asked_about(id) && text_of(m_cluster, id); });
  if (shown == m_live.pods.end()) return;
  const auto attribution = attribution_of(*shown);
  m_out.pod = attribution.pod;
  for (const auto& container : all_containers(attribution.pod["spec"])) {
    for (const auto& [resource, request] : container["resources"]["requests"].members()) {
      const auto* injector = injector_of(request);
      if (has_findings() || !is_extended_resource(resource) || injector == nullptr || quantity_of(request).is_zero() ||
          injector->actor.find("LimitRange") == std::string::npos) {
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

}  // namespace podfit::why

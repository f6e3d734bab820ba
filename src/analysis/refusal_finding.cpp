#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "analysis/origins.hpp"
#include "analysis/sidecar_help.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "workload/serving/kinds.hpp"

namespace podfit {
namespace {

/// Whether a written request is above a limit that its operator has taken from elsewhere.
bool exceeds_inherited(const Value& request, const Value& limit) {
  return request.origin() == nullptr && injector_of(limit)->kind == Origin::Kind::Controller &&
         quantity_of(request) > quantity_of(limit);
}

/// If `value` is a container's request or limit, says where those of that resource came from that it did not write.
void trace(const Value& value, const Value& pod, const Cluster& cluster, Finding& finding) {
  for (const auto& container : all_containers(pod["spec"])) {
    for (const std::string_view side : {"requests", "limits"}) {
      for (const auto& [resource, held] : container["resources"][side].members()) {
        if (!held.same_node(value)) continue;
        // A written value is only ever at odds with the other side.
        const auto blamed = injector_of(held) != nullptr ? side : (side == "requests" ? "limits" : "requests");
        const auto& injected = container["resources"][blamed][resource];
        if (injector_of(injected) == nullptr) continue;
        auto detail = describe_injection(container, blamed, resource, cluster);
        if (std::ranges::count(finding.details, detail.text, &Detail::text) == 0)
          finding.details.push_back(std::move(detail));
        add_label(finding, origin_label(injected));
        if (const auto& request = container["resources"]["requests"][resource]; exceeds_inherited(request, injected))
          add_label(finding,
                    {request.span(), fmt::format("is above the limit of {} that it inherits", injected.text())});
        if (!value.span())
          add_label(finding,
                    {container["name"].span(), fmt::format("is given {}.{} {}", side, resource, value.text())});
      }
    }
  }
}

/// A quota is charged for the pod's total, so each container's part in it is a culprit.
std::vector<Value> charged_values(const Refusal::Bound& bound, const Value& pod) {
  std::string_view resource = bound.resource;
  const auto* side = resource.starts_with("limits.") ? "limits" : "requests";
  if (resource.starts_with("limits.") || resource.starts_with("requests."))
    resource.remove_prefix(resource.find('.') + 1);
  std::vector<Value> values;
  for (const auto& container : all_containers(pod["spec"])) {
    if (const auto& value = container["resources"][side][resource]) values.push_back(value);
  }
  return values;
}

void point_at(const Refusal& refusal, const Value& pod, const Cluster& cluster, Finding& finding) {
  for (const auto& [at, text] : refusal.culprits) {
    const bool is_injected = injector_of(at) != nullptr;
    add_label(finding, is_injected ? origin_label(at) : Label{at.span(), text});
    trace(at, pod, cluster, finding);
  }
  for (const auto& bound : refusal.bounds) {
    if (bound.field != "hard") continue;
    for (const auto& value : charged_values(bound, pod)) {
      const bool is_injected = injector_of(value) != nullptr;
      add_label(finding,
                is_injected ? origin_label(value) : Label{value.span(), "counts against " + bound.holder.str()});
      if (is_injected) trace(value, pod, cluster, finding);
    }
  }
}

/// "policy: rule: message", of the first rule in the YAML that Kyverno's denial ends with. Empty for any other message.
std::string kyverno_gist(std::string_view message) {
  constexpr std::string_view k_lead = "was blocked due to the following policies";
  const auto at = message.find(k_lead);
  if (at == k_nowhere) return {};
  const auto lines = split(trim(message.substr(at + k_lead.size())), '\n');
  if (lines.size() < 2) return {};
  const auto rule = trim(lines[1]);
  const auto colon = rule.find(": ");
  if (colon == k_nowhere) return {};
  std::string text(rule.substr(colon + 2));
  if (text.starts_with('|')) text.clear();
  for (const auto line : std::span(lines).subspan(2)) {
    if (!line.empty() && !line.starts_with("    ")) break;
    if (!line.empty()) text.append(text.empty() ? "" : " ").append(trim(line));
  }
  if (text.size() > 1 && text.starts_with('\'') && text.ends_with('\'')) {
    text = text.substr(1, text.size() - 2);
    for (auto twice = text.find("''"); twice != k_nowhere; twice = text.find("''", twice + 1)) text.erase(twice, 1);
  }
  return fmt::format("{} {}: {}", lines[0], rule.substr(0, colon), text);
}

/// The message without the words that name the object, and short enough for a headline.
std::string gist(const Refusal& refusal) {
  constexpr std::size_t k_longest = 110;
  const auto of_kyverno = kyverno_gist(refusal.message);
  std::string_view text = of_kyverno.empty() ? refusal.message : of_kyverno;
  for (const std::string_view lead : {" is invalid: ", " is forbidden: ", "json: ", "strict decoding error: "}) {
    if (const auto at = text.find(lead); at != std::string_view::npos && of_kyverno.empty())
      text.remove_prefix(at + lead.size());
  }
  if (text.starts_with('[')) text.remove_prefix(1);
  const auto cut = text.size() > k_longest ? text.rfind(' ', k_longest) : std::string_view::npos;
  return cut == std::string_view::npos ? std::string(text) : std::string(text.substr(0, cut)) + " …";
}

std::string headline(const ObjectOutcome& outcome, const Refusal& first, bool is_invalid) {
  const bool is_kyverno = !kyverno_gist(first.message).empty();
  if (is_invalid || !outcome.applied.refusals.empty())
    return fmt::format("{} refuses it: {}", is_kyverno ? "Kyverno" : "the API server", gist(first));
  const auto cause = is_kyverno ? "Kyverno: " + gist(first) : first.plugin;
  const auto& workload = *outcome.workload;
  if (workload.is_observed) {
    return fmt::format("{} cannot be created ({})",
                       counted(std::max<std::int64_t>(workload.desired - workload.updated_pods, 1), "pod"), cause);
  }
  // An operator that refuses a resource does not get as far as counting its pods.
  if (workload.desired == 0 && !workload.pod) return fmt::format("no pod can be created ({})", cause);
  const auto* verb = first.plugin == "kubelet" ? "started" : "created";
  return fmt::format("{} of {} pods can be {} ({}){}", workload.updated_pods,
                     std::max<std::int64_t>(workload.desired, 1), verb, cause,
                     workload.is_preexisting ? ", as before the change" : "");
}

}  // namespace

Label name_label(const Value& manifest, std::string text) {
  const auto span = manifest["metadata"]["name"].span();
  return {span ? span : manifest["kind"].span(), std::move(text)};
}

void add_label(Finding& finding, Label label) {
  if (label.span && std::ranges::count(finding.labels, label.span, &Label::span) == 0)
    finding.labels.push_back(std::move(label));
}

void describe_autoscaling(const AppliedObject& applied, Finding& finding) {
  const auto& replicas = applied.stored["spec"]["replicas"];
  const auto* autoscaler = injector_of(replicas);
  if (autoscaler == nullptr || autoscaler->kind != Origin::Kind::Controller) return;
  const auto count = counted(replicas.integer_or(0), "replica");
  add_label(finding, {replicas.span(), "scales it to " + count});
  finding.details.insert(finding.details.begin(),
                         {fmt::format("{} scales it to {}, whatever the load.", autoscaler->actor, count)});
}

void describe_rollout(const WorkloadOutcome& workload, Finding& finding) {
  if (workload.strategy == podfit::workload::k_cold_start)
    finding.details.push_back({"It scales to zero, so this is what a request meets when it has no pods."});
  if (workload.old_pods == 0) return;
  const auto stuck =
      workload.stuck_pod.empty() ? "the next pod is refused" : "pod " + workload.stuck_pod + " gets no node";
  finding.details.push_back(
      {fmt::format("The rollout ({}) sticks with {} and {} running: {}.", workload.strategy,
                   counted(workload.old_pods, "old pod"), counted(workload.updated_pods, "new pod"), stuck)});
}

Finding refusal_finding(const ObjectOutcome& outcome, const Cluster& cluster) {
  const auto& workload = outcome.workload;
  const auto& refusals = workload ? workload->refusals : outcome.applied.refusals;
  const bool is_invalid = !workload || workload->verdict == Verdict::Invalid;
  const auto name = name_of(outcome.applied.manifest);
  Finding finding{.rule = is_invalid ? "invalid-object" : "pod-rejected",
                  .severity = workload && workload->is_preexisting ? Severity::Warning : Severity::Error,
                  .message = fmt::format("{}: {}", name.str(), headline(outcome, refusals.front(), is_invalid)),
                  .object = name,
                  .kubernetes_message = refusals.front().message};
  if (workload) describe_rollout(*workload, finding);
  if (!is_invalid) describe_failing_group(*workload, finding);
  for (const auto& refusal : refusals) point_at(refusal, workload ? workload->pod : Value(), cluster, finding);
  if (finding.labels.empty()) add_label(finding, name_label(outcome.applied.manifest));
  describe_autoscaling(outcome.applied, finding);
  for (const auto& refusal : refusals) {
    const auto* first_lead = workload && workload->is_observed ? "Kubernetes says" : "Kubernetes will say";
    const auto* lead = &refusal == refusals.data() ? first_lead : "Once that is cured, it will say";
    finding.details.push_back({fmt::format("{}: {}", lead, refusal.message), refusal.facts});
    if (finding.help.empty()) finding.help = refusal.help;
    if (finding.help.empty() && workload) finding.help = sidecar_help(workload->pod["spec"], refusal);
  }
  return finding;
}

}  // namespace podfit

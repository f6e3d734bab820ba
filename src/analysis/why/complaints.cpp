#include "analysis/why/complaints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/server_answer.hpp"
#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"
#include "model/withheld.hpp"
#include "workload/makers.hpp"

namespace podfit::why {
namespace {

std::string_view after(std::string_view text, std::initializer_list<std::string_view> leads) {
  for (const auto lead : leads) {
    if (const auto at = text.find(lead); at != std::string_view::npos) text.remove_prefix(at + lead.size());
  }
  return text;
}

/// An Event outlives its cause, so one counts only if nothing has been created since.
std::string failed_create(const Cluster& cluster, const Events& events, const LiveWorkload& workload) {
  const auto last_run = parse_time(workload.object["status"]["lastScheduleTime"].text()).value_or(0);
  const auto last_made = workload.pods.empty() ? last_run : cluster.pod(workload.pods.front()).created;
  for (const auto& event : events.about(workload.object)) {
    if (event.reason.starts_with("FailedCreate") && parse_time(event.time).value_or(INT64_MAX) >= last_made)
      return event.message;
  }
  return {};
}

}  // namespace

std::string scheduler_sentence(std::string_view reported) {
  // The plugin for resource claims adds "not found" where another plugin has stopped the cycle before its own turn.
  if (const auto at = reported.find(". not found"); at != std::string_view::npos) reported = reported.substr(0, at + 1);
  return std::string(reported.substr(0, std::min(reported.find(" no new claims"), reported.find(" preemption: "))));
}

std::string reported_cause(std::string_view sentence) {
  if (sentence.empty()) return "a scheduler that has not looked at them";
  if (sentence.ends_with('.')) sentence.remove_suffix(1);
  return fmt::format("what the scheduler reports ({})", after(sentence, {"available: "}));
}

Complaint reported_refusal(const Cluster& cluster, const Events& events, const LiveWorkload& workload) {
  const auto& name = workload.name;
  if (workload.is_custom()) {
    for (const auto& each : workloads_under(cluster, workload.object)) {
      if (each["spec"]["replicas"].integer_or(1) == 0) continue;
      auto complaint = reported_refusal(cluster, events, {name_of(each), each, workload.pods});
      if (!complaint.message.empty()) return complaint;
    }
  }
  std::vector<Value> creators = {workload.object};
  if (name.kind == "Deployment") {
    for (const auto& set : cluster.objects().list("ReplicaSet", name.namespace_name, name.name + '-')) {
      if (controller_of(set)["name"].text() == name.name && set["spec"]["replicas"].integer_or(1) > 0)
        creators.insert(creators.begin(), set);
    }
  }
  for (const auto& creator : creators) {
    auto message = condition_of(creator, "ReplicaFailure")["message"].str();
    if (const auto& progress = condition_of(creator, "Progressing");
        progress["reason"].text() == "ReplicaSetCreateError")
      message = progress["message"].str();
    // The other kinds have a condition, which unlike an Event goes when the failure does.
    if (workload.is_custom() || name.kind == "StatefulSet" || name.kind == "DaemonSet" || name.kind == "Job" ||
        name.kind == "CronJob")
      message = failed_create(cluster, events, workload);
    if (!message.empty())
      return {std::string(
                  after(scrubbed(message, creator), {"Error creating: ", "Error creating job: ", " failed error: "})),
              name_of(creator)};
  }
  return {};
}

bool is_same_refusal(std::string_view one, std::string_view other) {
  const auto reason_in = [](std::string_view message) {
    return after(message.substr(0, message.find(", used: ")), {" is forbidden: ", " is invalid: "});
  };
  return reason_in(one) == reason_in(other);
}

std::string unforeseen_refusal(const std::string& reported, const WorkloadOutcome& replayed, const Cluster& cluster,
                               const ObjectName& workload) {
  if (is_denial(reported) || refuser(reported).starts_with("webhook "))
    return "podfit's own admission lets the pod in, since it runs no webhooks and no CEL policies.";
  if (reported.starts_with("jobs.batch "))
    return "It is the Job that is refused; podfit's own admission lets its pod in.";
  if (!replayed.unknowns.empty()) return "podfit cannot check that: " + replayed.unknowns.back() + '.';
  if (workload.kind == "Deployment" && !cluster.shows("ReplicaSet", workload.namespace_name))
    return "podfit cannot check that: it sees no ReplicaSets.";
  return "podfit differs, and lets the pod in: the cause seems to be gone.";
}

std::string refusal_cause(const Refusal& refusal, const Value& pod, std::string_view namespace_name) {
  for (const auto& bound : refusal.bounds) {
    for (const auto& [resource, range] : proposals::injected_resources(pod)) {
      if (bound.resource.ends_with(resource)) return range.str();
    }
  }
  if (!refusal.bounds.empty()) return refusal.bounds.front().holder.str();
  if (refusal.plugin == "ResourceQuota") {
    const auto name = after(refusal.message, {" quota: "});
    return fmt::format("ResourceQuota {}/{}", namespace_name, name.substr(0, name.find_first_of(",:")));
  }
  if (refusal.plugin == "PodSecurity") return fmt::format("Pod Security in the namespace {}", namespace_name);
  const auto& spec = pod["spec"];
  if (refusal.plugin == "ServiceAccount")
    return fmt::format("the missing ServiceAccount {}/{}", namespace_name, spec["serviceAccountName"].text());
  if (refusal.plugin == "Priority") return "PriorityClass " + spec["priorityClassName"].str();
  if (refusal.plugin == "RuntimeClass") return "RuntimeClass " + spec["runtimeClassName"].str();
  for (const auto& culprit : refusal.culprits) {
    if (const auto range = limit_range_behind(culprit.at)) return range->str();
  }
  if (refusal.plugin == "validation") return "a pod spec that is invalid";
  return refusal.plugin;
}

}  // namespace podfit::why

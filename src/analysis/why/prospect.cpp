#include "analysis/why/prospect.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "analysis/why/workloads.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::why {
namespace {

/// Karpenter gives a node this long to register.
constexpr std::int64_t k_launch_seconds = 900;

/// The reasons that a NodeClaim gives while its node starts.
constexpr std::string_view k_steps[] = {
    "AwaitingReconciliation", "KnownEphemeralTaintsExist", "NodeNotFound",      "NodeNotLaunched",
    "NodeNotReady",           "ResourceNotRegistered",     "StartupTaintsExist"};

/// Empty if it is up, or on its way.
std::string failure_of(const Value& claim, std::optional<std::int64_t> now) {
  const auto created = parse_time(claim["metadata"]["creationTimestamp"].text());
  const bool is_late = now && created && *now - *created > k_launch_seconds;
  for (const auto* type : {"Launched", "Registered", "Initialized"}) {
    const auto& condition = condition_of(claim, type);
    const auto status = condition["status"].text();
    const auto reason = condition["reason"].text();
    if (!condition || status == "True") continue;
    const bool is_step = reason.empty() ? status != "False" : std::ranges::count(k_steps, reason) > 0;
    if (is_step && !is_late) continue;
    const auto message = condition["message"].str();
    return fmt::format("{} is {}{}{}", type, status, reason.empty() ? "" : fmt::format(" ({})", reason),
                       message.empty() ? "" : ": " + message);
  }
  return {};
}

/// The pool's newest NodeClaim speaks for it: an old failure says nothing once a later one has come up.
void add_failing_claims(const WorkloadOutcome& replayed, const Cluster& cluster, std::optional<std::int64_t> now,
                        std::vector<Detail::Row>& rows) {
  if (replayed.scale_ups.empty() && !replayed.unscaled) return;
  auto claims = cluster.objects().list_everywhere("NodeClaim.karpenter.sh");
  const auto age = [](const Value& claim) { return claim["metadata"]["creationTimestamp"].text(); };
  std::ranges::stable_sort(claims, std::greater(), age);
  std::set<std::string_view> pools;
  for (const auto& each : replayed.scale_ups) pools.insert(each.pool);
  for (const auto pool : pools) {
    std::string_view last_success;
    for (const auto& claim : claims) {
      if (claim["metadata"]["labels"]["karpenter.sh/nodepool"].text() != pool) continue;
      if (age(claim) < last_success) break;
      if (condition_of(claim, "Initialized")["status"].text() == "True") last_success = age(claim);
      if (auto failure = failure_of(claim, now); !failure.empty()) {
        rows.push_back({"NodeClaim " + claim["metadata"]["name"].str(), std::move(failure)});
        break;
      }
    }
  }
}

/// Each autoscaler's last word on the pod. One's refusal does not count if the other has taken the pod on.
void add_refusals(std::span<const Event> events, std::vector<Detail::Row>& rows) {
  const auto is_refusal = [](const Event& each) {
    return each.reason != "TriggeredScaleUp" && each.reason != "Nominated";
  };
  const auto of_groups = std::ranges::find_if(events, [](const Event& each) {
    return each.reason == "NotTriggerScaleUp" || each.reason == "TriggeredScaleUp";
  });
  const auto of_karpenter = std::ranges::find_if(events, [](const Event& each) {
    return each.reason == "Nominated" ||
           (each.reason == "FailedScheduling" && each.message.starts_with("Failed to schedule pod, "));
  });
  std::vector<Detail::Row> refusals;
  for (const auto& [last, who] : {std::pair(of_groups, "NotTriggerScaleUp"), {of_karpenter, "Karpenter"}}) {
    if (last == events.end()) continue;
    if (!is_refusal(*last)) return;
    refusals.push_back({who, last->message});
  }
  rows.insert(rows.end(), refusals.begin(), refusals.end());
}

}  // namespace

Prospect prospect_of(const WaitingPod& pod, const WorkloadOutcome& replayed, const Cluster& cluster,
                     std::optional<std::int64_t> now) {
  const auto& left = replayed.unplaced_live_pods;
  const bool is_made_anew = replayed.pending > 0 && replayed.scheduled + replayed.updated_pods == 0;
  const bool stays = is_made_anew || (pod.stands_alone ? std::ranges::count(left, pod.id) > 0 : !left.empty());
  Prospect prospect;
  if (!stays && !replayed.autoscaler_doubt.empty()) {
    prospect = {Verdict::Unknown, replayed.autoscaler_doubt};
  } else if (!stays && !replayed.scale_ups.empty()) {
    prospect = {Verdict::ScalesUp, describe_scale_ups(replayed)};
  } else if (cluster.spec_of(pod.id).scheduler_name == "fargate-scheduler" && cluster.pod(pod.id).reported.empty() &&
             std::ranges::count(pod.events, "FailedScheduling", &Event::reason) == 0) {
    return {Verdict::Unknown, "Fargate is to make a node for it, which podfit cannot see"};
  }
  add_refusals(pod.events, prospect.against);
  add_failing_claims(replayed, cluster, now, prospect.against);
  if (!prospect.against.empty()) prospect.verdict = Verdict::Pending;
  return prospect;
}

}  // namespace podfit::why

#include "analysis/proposal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/incomplete_nodes.hpp"
#include "workload/controller.hpp"

namespace podfit {
namespace proposals {
namespace {

bool is_named(const Value& object, const ObjectName& name) {
  const auto& metadata = object["metadata"];
  return object["kind"].text() == name.kind && metadata["name"].text() == name.name &&
         metadata["namespace"].text() == name.namespace_name;
}

void for_restart_policy(const Situation& situation, Proposals& found) {
  const auto kind = situation.manifest()["kind"].text();
  if ((kind != "Job" && kind != "CronJob") || situation.workload.verdict != Verdict::Invalid) return;
  if (situation.workload.message.find("template.spec.restartPolicy") == std::string::npos) return;
  // A failure policy is allowed only with Never.
  const auto& spec = kind == "Job" ? situation.manifest()["spec"] : situation.manifest()["spec"]["jobTemplate"]["spec"];
  const auto* policy = spec["podFailurePolicy"] || spec["backoffLimitPerIndex"] ? "Never" : "OnFailure";
  propose(found, editing(situation, fmt::format("set restartPolicy: {}", policy), {}, Invasiveness::Tidy,
                         {set(pod_spec_path(situation) / Path{"restartPolicy"}, policy)}));
}

/// The mapping that takes `maxSurge` and `maxUnavailable`; empty if the kind has none.
Path surge_path(const Situation& situation) {
  const auto kind = kind_of(situation.manifest());
  if (kind == "Deployment") return {"spec", "strategy", "rollingUpdate"};
  if (kind == "DaemonSet") return {"spec", "updateStrategy", "rollingUpdate"};
  if (kind == "Rollout.argoproj.io") return {"spec", "strategy", "canary"};
  if (kind == "LeaderWorkerSet.leaderworkerset.x-k8s.io")
    return {"spec", "rolloutStrategy", "rollingUpdateConfiguration"};
  if (kind == "InferenceService.serving.kserve.io")
    return pod_spec_path(situation) / Path{"deploymentStrategy", "rollingUpdate"};
  return {};
}

/// With traffic routing, a canary keeps all its stable pods until it is promoted.
void for_routed_canary(const Situation& situation, Proposals& found) {
  const auto& canary = situation.manifest()["spec"]["strategy"]["canary"];
  if (situation.workload.verdict >= Verdict::Unknown || situation.workload.old_pods == 0 || !canary["trafficRouting"] ||
      canary["dynamicStableScale"].is_true())
    return;
  const auto path = surge_path(situation);
  if (path.empty()) return;
  propose(found, editing(situation, "shrink the stable pods as traffic moves: dynamicStableScale true",
                         "an abort must start the stable pods again before they take traffic", Invasiveness::Rollout,
                         {{Edit::Kind::Set, path / Path{"dynamicStableScale"}, Value::boolean(true)},
                          {Edit::Kind::Remove, path / Path{"scaleDownDelaySeconds"}}}));
}

void for_rollout(const Situation& situation, Proposals& found) {
  const auto& workload = situation.workload;
  const auto kind = situation.manifest()["kind"].text();
  const bool surges = workload.strategy.starts_with("maxSurge") && !workload.strategy.starts_with("maxSurge 0");
  if (workload.verdict >= Verdict::Unknown || workload.old_pods == 0 || !surges) return;
  const auto rolling = surge_path(situation);
  if (rolling.empty()) return;
  const bool has_gap = workload.desired == 1 || kind == "DaemonSet";
  propose(found, editing(situation, "replace pods in place: maxSurge 0, maxUnavailable 1",
                         has_gap ? "a pod is stopped before its replacement starts, so there is a gap in service"
                                 : fmt::format("only {} of {} pods serve during a rollout", workload.desired - 1,
                                               workload.desired),
                         Invasiveness::Rollout,
                         {{Edit::Kind::Set, rolling / Path{"maxSurge"}, Value::integer(0)},
                          {Edit::Kind::Set, rolling / Path{"maxUnavailable"}, Value::integer(1)}}));
}

/// A pod keeps what admission and its template gave it, so a cure reaches it only once it is made again.
void for_stale_pods(const Situation& situation, Proposals& found) {
  const auto& stuck = situation.workload.unplaced_live_pods;
  if (stuck.empty() || situation.manifest()["kind"].text() == "Pod") return;
  propose(found, {.title = "delete the Pending pods, so that they are made again",
                  .risk = {},
                  .invasiveness = Invasiveness::Tidy,
                  .deleted_pods = stuck});
}

/// Whether the stuck pod asks for other resources than a new one would. Then what blocks it says nothing of the
/// template, and any edit of that would seem to be a cure, only because it replaces the pod.
bool is_stale(const Situation& situation) {
  const auto& workload = situation.workload;
  if (workload.unplaced_live_pods.empty() || workload.pending > 0 || !workload.pod) return false;
  return situation.cluster.spec_of(workload.unplaced_live_pods.front()).requests !=
             pod_requests(workload.pod["spec"]) &&
         !workload.is_update && situation.manifest()["kind"].text() != "Pod";
}

/// The same idea may be needed for each role.
void name_role(const Situation& situation, Proposal& proposal) {
  const auto& workload = situation.workload;
  if (workload.roles.size() < 2) return;
  const auto suffix = fmt::format(" ({})", workload.roles[workload.focus].name);
  proposal.role = workload.focus;
  proposal.id += suffix;
  proposal.candidate = [make = std::move(proposal.candidate), suffix, slot = situation.slot](std::size_t index) {
    auto candidate = make(index);
    if (std::ranges::count(candidate.edits, slot, &ManifestEdit::slot) > 0) candidate.title += suffix;
    return candidate;
  };
}

}  // namespace

void propose(Proposals& found, Candidate candidate) {
  const auto does_nothing = [](const auto& each) { return each.edits.empty(); };
  if (std::ranges::any_of(candidate.edits, does_nothing) ||
      std::ranges::count(found, candidate.title, &Proposal::id) > 0)
    return;
  auto id = candidate.title;
  found.push_back({std::move(id), [only = std::move(candidate)](std::size_t) { return only; }});
}

Candidate editing(const Situation& situation, std::string title, std::string risk, Invasiveness invasiveness,
                  std::vector<Edit> edits) {
  return {std::move(title), std::move(risk), invasiveness, {{situation.slot, std::move(edits)}}};
}

Edit set(Path path, std::string_view text) { return {Edit::Kind::Set, std::move(path), Value::string(text)}; }

Path pod_spec_path(const Situation& situation) { return site_of(situation.manifest(), situation.workload).spec; }

Path container_path(const Situation& situation, std::string_view name) {
  return site_of(situation.manifest(), situation.workload).container(situation.manifest(), name);
}

Value find_policy(const Situation& situation, const ObjectName& name) {
  const auto found = std::ranges::find_if(situation.objects, [&](const Value& each) { return is_named(each, name); });
  return found != situation.objects.end() ? *found
                                          : situation.cluster.objects().find(name.kind, name.namespace_name, name.name);
}

void edit_policy(const Situation& situation, const Value& policy, std::vector<Edit> edits, Candidate& candidate,
                 std::vector<Value> added) {
  const auto found = std::ranges::find_if(situation.objects, [&](const Value& each) { return each.same_node(policy); });
  if (found == situation.objects.end()) {
    candidate.live_edits.push_back({policy, std::move(edits), std::move(added)});
  } else {
    candidate.edits.push_back(
        {static_cast<std::size_t>(found - situation.objects.begin()), std::move(edits), std::move(added)});
  }
}

}  // namespace proposals

bool needs_fix(const WorkloadOutcome& workload) {
  return workload.verdict < Verdict::Unknown ||
         (workload.desired > 0 && !proposals::injected_resources(workload.pod).empty());
}

std::vector<Proposal> propose_fixes(const Situation& situation) {
  using namespace proposals;
  Proposals found;
  if (situation.workload.verdict == Verdict::Pending &&
      !incomplete_nodes_help(situation.workload.pod, situation.cluster.nodes()).empty())
    return found;
  if (is_stale(situation)) {
    for_stale_pods(situation, found);
    for_injection(situation, found);
    return found;
  }
  for (const auto add : {for_injection, for_restart_policy, for_stale_pods, for_rollout, for_routed_canary})
    add(situation, found);

  // The rest edit the pod's template, which another object may hold.
  const auto site = site_of(situation.manifest(), situation.workload);
  const auto& objects = situation.objects;
  const auto holder =
      site.holder ? std::ranges::find_if(objects, [&](const Value& each) { return is_named(each, *site.holder); })
                  : objects.end();
  const Situation at_template{
      situation.cluster, objects, situation.unedited,
      holder != objects.end() ? static_cast<std::size_t>(holder - objects.begin()) : situation.slot,
      situation.workload};
  const auto first = std::ssize(found);
  for (const auto add : {for_policies, for_placement, for_size, for_nodes}) add(at_template, found);
  for (auto& proposal : std::span(found).subspan(static_cast<std::size_t>(first))) name_role(situation, proposal);
  if (!site.spec.empty() && (!site.holder || holder != objects.end())) return found;
  const auto edits_workload = [&](const Proposal& each) {
    return std::ranges::count(each.candidate(0).edits, situation.slot, &ManifestEdit::slot) > 0;
  };
  found.erase(std::remove_if(found.begin() + first, found.end(), edits_workload), found.end());
  return found;
}

}  // namespace podfit

#include "simulation/blind_spots.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "model/withheld.hpp"
#include "simulation/sync_plan.hpp"

namespace podfit {
namespace {

/// Gathers the hidden kinds among those that it is asked about.
struct Needs {
  const Coverage& coverage;
  std::string_view namespace_name;
  std::vector<std::string> hidden = {};

  void here(std::string_view kind) { note(kind, coverage.hides(kind, namespace_name)); }
  void everywhere(std::string_view kind) { note(kind, coverage.hides(kind)); }
  void note(std::string_view kind, bool is_hidden) {
    if (is_hidden && std::ranges::count(hidden, kind) == 0) hidden.emplace_back(kind);
  }
};

/// Without these, an update looks like a new workload.
void need_its_past(std::string_view kind, Needs& needs) {
  needs.here(kind);
  if (kind != "CronJob") needs.here("Pod");
}

/// The objects from which an operator takes parts of its pods.
void need_what_it_borrows(const Value& object, Needs& needs) {
  const auto kind = kind_of(object);
  if (kind == "InferenceService.serving.kserve.io") {
    needs.here("ServingRuntime.serving.kserve.io");
    needs.everywhere("ClusterServingRuntime.serving.kserve.io");
    needs.everywhere("ClusterStorageContainer.serving.kserve.io");
  }
  if (kind == "LLMInferenceService.serving.kserve.io") needs.here("LLMInferenceServiceConfig.serving.kserve.io");
  if (kind == "Rollout.argoproj.io") needs.here(object["spec"]["workloadRef"]["kind"].text());
}

void need_admission(const Value& spec, Needs& needs) {
  for (const auto* kind : {"Namespace", "LimitRange", "ResourceQuota"}) needs.here(kind);
  if (spec["serviceAccountName"].text() != "default") needs.here("ServiceAccount");
  if (!spec["priorityClassName"].empty() && !spec["priority"]) needs.everywhere("PriorityClass");
}

void need_room(const WorkloadOutcome& workload, Needs& needs) {
  needs.everywhere("Node");
  needs.everywhere("Pod");
  if (!workload.victims.empty()) needs.everywhere("PodDisruptionBudget");
  const auto is_claim = [](const Value& volume) { return volume["persistentVolumeClaim"] || volume["ephemeral"]; };
  if (std::ranges::none_of(workload.pod["spec"]["volumes"].items(), is_claim)) return;
  needs.here("PersistentVolumeClaim");
  for (const auto* kind :
       {"PersistentVolume", "StorageClass", "CSINode", "CSIDriver", "CSIStorageCapacity", "VolumeAttachment"}) {
    needs.everywhere(kind);
  }
}

/// Unseen pods mostly take room, so that a stuck pod stays stuck. But they may also be the company that it needs.
void need_a_way_out(const WorkloadOutcome& workload, Needs& needs) {
  const auto waits_for_pods = [](const Cause& cause) {
    return cause.kind == Cause::Kind::Affinity || cause.kind == Cause::Kind::Spread;
  };
  for (const auto& blocker : workload.diagnosis.blockers) {
    if (std::ranges::all_of(blocker.causes, waits_for_pods)) needs.here("Pod");
    if (std::ranges::count(blocker.causes, Cause::Kind::Affinity, &Cause::kind) == std::ssize(blocker.causes))
      needs.everywhere("Pod");
    // A global default may give it the priority to preempt.
    if (!blocker.is_permanent() && !workload.dry_run.is_answered) needs.everywhere("PriorityClass");
  }
}

/// An earlier release may have withheld an annotation that this one reads.
std::string withheld_annotation(const Value& holder) {
  for (const auto& [key, value] : holder["metadata"]["annotations"].members()) {
    // A URI is withheld for its credentials, in every release.
    if (is_withheld(value.text()) && is_modelled_annotation(key) && !is_sync_annotation(key) && !key.ends_with("uri") &&
        !key.ends_with("url"))
      return key;
  }
  return {};
}

}  // namespace

std::string blind_spot(const Cluster& cluster, const AppliedObject& applied, const WorkloadOutcome& workload) {
  const auto& coverage = cluster.coverage();
  const bool was_stuck = workload.verdict == Verdict::Pending && workload.pending == 0;
  if (workload.verdict == Verdict::Invalid || was_stuck || (coverage.forbidden.empty() && !coverage.withholds))
    return {};

  Needs needs{coverage, applied.stored["metadata"]["namespace"].text()};
  need_its_past(kind_of(applied.stored), needs);
  need_what_it_borrows(applied.stored, needs);
  const bool makes_pods = workload.scheduled + workload.pending > 0 || workload.verdict != Verdict::Runs;
  if (workload.verdict == Verdict::Pending) {
    need_a_way_out(workload, needs);
  } else if (workload.verdict == Verdict::Rejected) {
    // A LimitRange may supply what a quota asks for.
    if (workload.message.find("must specify") != std::string::npos && !workload.dry_run.is_answered)
      needs.here("LimitRange");
  } else if (makes_pods) {
    need_room(workload, needs);
    workload.dry_run.is_answered ? needs.here("ResourceQuota") : need_admission(workload.pod["spec"], needs);
  }
  if (!needs.hidden.empty()) {
    return fmt::format("it depends on the {} {}, which could not be listed",
                       needs.hidden.size() == 1 ? "kind" : "kinds", abridged(needs.hidden, needs.hidden.size()));
  }
  if (!makes_pods) return {};
  for (const auto& holder : {workload.pod, cluster.objects().find("Namespace", {}, needs.namespace_name)}) {
    if (const auto key = withheld_annotation(holder); !key.empty())
      return fmt::format("it depends on the annotation {}, which the snapshot withholds; take a new one", key);
  }
  return {};
}

}  // namespace podfit

#include "analysis/why/replay.hpp"

#include <algorithm>

#include "analysis/why/attribution.hpp"
#include "document/json.hpp"
#include "simulation/simulation.hpp"

namespace podfit::why {
namespace {

constexpr std::string_view k_last_applied = "kubectl.kubernetes.io/last-applied-configuration";

Value as_manifest(const Value& object) {
  auto metadata = Value::object();
  for (const auto* key : {"name", "namespace", "labels", "annotations", "ownerReferences"})
    metadata = metadata.with(key, object["metadata"][key]);
  return object.without("status").with("metadata", metadata.with({"annotations", k_last_applied}, Value()));
}

/// The server makes a Job's selector, and refuses a new Job that brings one.
Value as_new_job(const Value& job) {
  auto manifest = as_manifest(job);
  if (job["spec"]["manualSelector"].is_true()) return manifest;
  for (const auto* label :
       {"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"})
    manifest = manifest.with({"spec", "template", "metadata", "labels", label}, Value());
  return manifest.with({"spec", "selector"}, Value());
}

/// Stands in the place of a workload that there is nothing to simulate for.
Value nothing(const LiveWorkload& workload) {
  return Value::object({{"apiVersion", Value::string("v1")}, {"kind", Value::string("List")}})
      .with({"metadata", "name"}, Value::string(workload.name.name));
}

}  // namespace

bool is_waiting(const Cluster& cluster, PodId pod) {
  const auto& each = cluster.pod(pod);
  // A DaemonSet's pod counts as being elsewhere if the node that it is for cannot be seen.
  return each.is_unplaced() || (each.is_active() && each.elsewhere && each.phase == Pod::Phase::Pending &&
                                text_of(cluster, pod)["spec"]["nodeName"].empty());
}

std::optional<PodId> stuck_pod(const Cluster& cluster, const LiveWorkload& workload) {
  const auto found = std::ranges::find_if(workload.pods, [&](PodId id) {
    return is_waiting(cluster, id) && (workload.focus.empty() || cluster.pod(id).name == workload.focus);
  });
  return found == workload.pods.end() ? std::nullopt : std::optional(*found);
}

Replay Replay::prepare(Cluster& cluster, std::span<const LiveWorkload> workloads, const SimulationSettings& settings) {
  Replay replay;
  Scheduler scheduler(cluster, settings.scheduler);
  Simulation deleter(cluster, scheduler, settings);
  for (const auto& workload : workloads) {
    const auto stuck = stuck_pod(cluster, workload);
    const auto& object = workload.object;
    const bool is_loose = !object || workload.name.kind == "Pod";
    const bool is_idle_job =
        !is_loose && workload.name.kind == "Job" && !condition_of(object, "Failed") &&
        !condition_of(object, "Complete") &&
        std::ranges::all_of(workload.pods, [&](PodId id) { return cluster.pod(id).is_unplaced(); });
    replay.is_recreated.push_back((is_loose && stuck) || is_idle_job);
    if (is_loose && stuck) {
      const auto pod = text_of(cluster, *stuck);
      replay.objects.push_back(as_submitted(pod, cluster));
      deleter.delete_pod(*stuck);
      delete_object(cluster, pod);
    } else if (is_idle_job) {
      replay.objects.push_back(as_new_job(object));
      for (const auto pod : workload.pods) deleter.delete_pod(pod);
      delete_object(cluster, object);
    } else if (is_loose) {
      replay.objects.push_back(nothing(workload));
    } else {
      // With all of it on record as applied, an edit that removes a field takes effect, as a patch would.
      const auto& manifest = replay.objects.emplace_back(as_manifest(object));
      cluster.put_object(object.with({"metadata", "managedFields"}, Value())
                             .with({"metadata", "annotations", k_last_applied}, Value::string(to_json(manifest))));
    }
  }
  for (auto& object : replay.objects) object = without_sync_annotations(object);
  return replay;
}

}  // namespace podfit::why

#include "analysis/why/replay.hpp"

#include <algorithm>

#include "analysis/why/attribution.hpp"
#include "document/json.hpp"
#include "model/apply.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "simulation/simulation.hpp"

namespace podfit::why {
namespace {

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

bool holds_webhooks_work(const Value& traced) {
  return is_from_webhook(traced) || std::ranges::any_of(traced.items(), holds_webhooks_work) ||
         std::ranges::any_of(traced.members(), holds_webhooks_work, &Member::value);
}

/// `own`, with each part of `traced` that a webhook set.
Value grafted(Value own, const Value& traced) {
  if (!holds_webhooks_work(traced)) return own;
  if (is_from_webhook(traced)) return traced;
  if (traced.is_object()) {
    for (const auto& [key, member] : traced.members()) own = own.with(key, grafted(own[key], member));
    return own;
  }
  std::vector<Value> items(own.items().begin(), own.items().end());
  for (const auto& item : traced.items()) {
    const auto twin = std::ranges::find_if(
        items, [&](const Value& each) { return item["name"] ? each["name"] == item["name"] : equivalent(each, item); });
    if (twin != items.end()) {
      *twin = grafted(*twin, item);
    } else if (is_from_webhook(item)) {
      items.push_back(item);
    }
  }
  return Value::array(std::move(items), own.span());
}

}  // namespace

void imitate_webhooks(const Cluster& cluster, std::span<const LiveWorkload> workloads, SimulationSettings& settings) {
  using Key = std::tuple<std::string, std::string, std::string>;
  if (cluster.shows("MutatingWebhookConfiguration") && cluster.objects().list("MutatingWebhookConfiguration").empty())
    return;
  std::map<Key, Value> specs;
  for (const auto& workload : workloads) {
    const auto shown = std::ranges::find_if(workload.pods, [&](PodId id) { return !!text_of(cluster, id); });
    if (shown == workload.pods.end()) continue;
    const auto pod = text_of(cluster, stuck_pod(cluster, workload).value_or(*shown));
    if (auto spec = attribute(pod, cluster, settings.plugins).pod["spec"]; holds_webhooks_work(spec))
      specs[{workload.name.namespace_name, workload.name.kind, workload.name.name}] = std::move(spec);
  }
  if (specs.empty()) return;
  settings.dry_run = [specs = std::move(specs)](const Value& submitted, const Cluster&, Admitted& admitted) {
    const auto& owner = controller_of(submitted);
    const auto namespace_name = submitted["metadata"]["namespace"].str();
    const auto name = (owner ? owner : submitted["metadata"])["name"].str();
    const auto* spec = find_in(specs, {namespace_name, owner ? owner["kind"].str() : "Pod", name});
    if (spec == nullptr && owner["kind"].text() == "ReplicaSet")
      spec = find_in(specs, {namespace_name, "Deployment", name.substr(0, name.rfind('-'))});
    if (spec != nullptr) admitted.object = admitted.object.with("spec", grafted(admitted.object["spec"], *spec));
  };
}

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

#include "simulation/restart.hpp"

#include "admission/resource_quota.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit {

Value maker_of(const Cluster& cluster, ShapeId id) {
  const auto& shape = cluster.shape(id);
  const auto find = [&](std::string_view kind, std::string_view name) {
    return is_workload_kind(kind) ? cluster.objects().find(kind, shape.namespace_name.text(), name) : Value();
  };
  const auto [kind, name] = workload_of(shape);
  auto owner = find(kind, name);
  if (!owner) owner = find(shape.owner_kind.text(), shape.owner_name.text());
  if (auto above = find(controller_of(owner)["kind"].text(), controller_of(owner)["name"].text())) return above;
  if (owner || shape.owner_kind == "Node") return owner;
  for (const auto pod : cluster.pods_of(id)) {
    if (auto kept = cluster.pod(pod).is_active() ? find("Pod", cluster.pod(pod).name) : Value()) return kept;
  }
  return {};
}

Value resubmitted(const Value& pod, const std::string& name) {
  const auto& metadata = pod["metadata"];
  auto spec = pod["spec"];
  for (const auto* field : {"nodeName", "priority", "preemptionPolicy", "overhead", "ephemeralContainers"})
    spec = spec.without(field);
  return pod.without("status")
      .with("spec", spec)
      .with("metadata", Value::object()
                            .with("name", Value::string(name))
                            .with("namespace", metadata["namespace"])
                            .with("labels", metadata["labels"])
                            .with("annotations", metadata["annotations"]));
}

WorkloadOutcome restart(Cluster& cluster, Simulation& simulation, const Restartable& workload, bool scales) {
  for (const auto pod : workload.pods) simulation.delete_pod(pod);
  const auto& metadata = workload.object["metadata"];
  const auto kind = kind_of(workload.object);
  const auto name = metadata["name"].str();
  // The live pod keeps its name, so its successor needs another.
  const auto successor = name + "-again";
  simulation.apply(0, kind == "Pod"
                          ? resubmitted(workload.object, successor)
                          : cluster.objects().find(kind, metadata["namespace"].text(), name).without("status"));
  if (scales) simulation.scale_up();
  auto outcome = simulation.outcome(0).workload.value_or(WorkloadOutcome());
  if (const auto at = outcome.message.find(successor); kind == "Pod" && at != std::string::npos)
    outcome.message.replace(at, successor.size(), name);
  return outcome;
}

WorkloadOutcome try_restart(Cluster& cluster, Simulation simulation, const Restartable& workload) {
  // Charging nothing has a quota's usage counted in the caller's fork, where the next workload finds it.
  if (!workload.pods.empty()) {
    const auto& shape = cluster.shape_of(workload.pods.front());
    charge_quotas(cluster, QuotaUsage::of_pod(shape.namespace_name, *shape.spec), 0);
  }
  const Cluster::Fork fork(cluster);
  return restart(cluster, simulation, workload);
}

}  // namespace podfit

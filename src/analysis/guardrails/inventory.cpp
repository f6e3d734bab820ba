#include "analysis/guardrails/inventory.hpp"

#include <algorithm>

#include "analysis/gpu/guards.hpp"
#include "analysis/gpu/scheme.hpp"
#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "workload/makers.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit::guardrails {
namespace {

constexpr std::string_view k_owning_kinds[] = {"CronJob",    "DaemonSet",   "Deployment",           "Job",
                                               "ReplicaSet", "StatefulSet", "ReplicationController"};

/// Operators write the largest number there is for "no maximum".
std::int64_t bounded(std::int64_t most) { return most < static_cast<std::int64_t>(k_most_pods) ? most : 0; }

void take_samples(Workload& workload, const Neighbourhood& neighbours, const Cluster& cluster,
                  const SimulationSettings& settings) {
  const auto& object = workload.object;
  const auto add = [&](const Value& pod, std::int64_t desired, std::int64_t most) {
    auto admitted = admit_pod(pod, cluster, settings);
    workload.samples.push_back(
        {pod, std::move(admitted.object), !admitted.refusals.empty(), desired, std::max(desired, bounded(most))});
  };
  const auto name = object["metadata"]["name"].str();
  if (kind_of(object) == "Pod") return add(with_defaults(resubmitted(object, name)), 1, 1);
  const auto pod_for = [&](const PodRequest& request) {
    return pod_of(request, request.name.empty() ? name : request.name, cluster.nodes());
  };
  workload.autoscaler = neighbours.autoscaler_of(kind_and_name(object));
  const auto most = bounded(neighbours.most_replicas(object));
  const auto controller = make_controller({cluster, object, object});
  if (is_workload_kind(kind_of(object))) return add(pod_for(controller->sample()), controller->desired(), most);
  for (const auto& role : controller->roles(cluster)) {
    const auto replicas = role.most ? bounded(parse_integer(role.most.text()).value_or(0)) : most;
    add(pod_for(role.sample), role.desired, std::max<std::int64_t>(replicas, 0) * role.pods_per_replica);
  }
}

void fill(Home& home, const std::string& name, const Cluster& cluster, const SimulationSettings& settings) {
  const auto& objects = cluster.objects();
  Makers makers(cluster);
  std::map<KindAndName, Workload> found;
  const auto enter = [&](const Value& object) -> Workload& {
    return found.try_emplace({kind_of(object), object["metadata"]["name"].str()}, Workload{object}).first->second;
  };
  for (const auto& object : custom_workloads(cluster, name)) enter(object);
  for (const auto kind : k_owning_kinds) {
    for (const auto& object : objects.list(kind, name)) {
      const auto& above = controller_of(object);
      const bool is_part =
          is_workload_kind(above["kind"].text()) && objects.find(above["kind"].text(), name, above["name"].text());
      if (!is_part && !makers.of(object)) enter(object);
    }
  }
  for (const auto id : cluster.shapes_in(Symbol(name))) {
    const auto& shape = cluster.shape(id);
    // A kubelet runs a static pod whatever the API server says.
    if (shape.owner_kind == "Node") continue;
    auto maker = makers.of(shape);
    if (!maker) maker = maker_of(cluster, id);
    const bool has_template = maker && kind_of(maker) != "Pod";
    for (const auto pod : cluster.pods_of(id)) {
      if (!cluster.pod(pod).exists()) continue;
      const auto own = has_template ? Value() : objects.find("Pod", name, cluster.pod(pod).name);
      (own || maker ? enter(own ? own : maker).pods : home.strays).push_back(pod);
    }
  }
  const Neighbourhood neighbours(cluster, name);
  for (auto& [key, workload] : found)
    take_samples(home.workloads.emplace_back(std::move(workload)), neighbours, cluster, settings);
}

}  // namespace

std::string Workload::name() const { return name_of(object).str(); }

std::string Home::unsampled(const Cluster& cluster) const {
  if (!strays.empty()) return "the snapshot does not show what makes the pod " + cluster.full_name(strays.front());
  const auto found = std::ranges::find_if(workloads, [](const Workload& each) { return each.samples.empty(); });
  return found == workloads.end() ? "" : "podfit cannot tell what pods " + found->name() + " makes";
}

bool Inventory::uses_gpus(const Workload& workload) const {
  return std::ranges::any_of(workload.samples, [&](const Sample& each) { return !gpus_of(each.admitted).empty(); });
}

bool Inventory::is_gpu_resource(std::string_view name) const {
  return gpu::is_gpu_resource(name) || memory_resources.contains(name);
}

ResourceList Inventory::gpus_of(const Value& pod) const {
  auto asked = container_total(pod["spec"], "limits");
  std::erase_if(asked, [&](const auto& each) { return each.second.is_zero() || !is_gpu_resource(each.first); });
  return asked;
}

Inventory take_inventory(const Cluster& cluster, const SimulationSettings& settings,
                         const std::string& namespace_name) {
  Inventory inventory;
  auto& homes = inventory.homes;
  for (const auto& object : cluster.objects().list("Namespace"))
    homes[object["metadata"]["name"].str()].object = object;
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) homes[cluster.shape(id).namespace_name.str()];
  for (const auto& object : custom_workloads(cluster)) homes[object["metadata"]["namespace"].str()];
  for (const auto kind : k_owning_kinds) {
    for (const auto& object : cluster.objects().list_everywhere(kind)) homes[object["metadata"]["namespace"].str()];
  }
  std::erase_if(homes, [&](const auto& each) {
    return each.first.empty() || (!namespace_name.empty() && each.first != namespace_name);
  });
  for (auto& [name, home] : homes) fill(home, name, cluster, settings);
  for (const auto& node : cluster.nodes()) {
    const auto sharing = gpu::sharing_of(node, cluster.gpu_settings());
    if (sharing && !sharing->memory_resource.empty()) inventory.memory_resources.insert(sharing->memory_resource);
  }
  return inventory;
}

bool is_system_namespace(std::string_view name) {
  constexpr std::string_view k_prefixes[] = {"kube-", "openshift-", "gke-", "aks-", "amazon-", "cattle-", "knative-"};
  constexpr std::string_view k_suffixes[] = {"-system", "-operator", "-device-plugin"};
  constexpr std::string_view k_names[] = {"cert-manager", "kai-resource-reservation", "kai-scheduler", "karpenter",
                                          "kyverno",      "local-path-storage",       "openshift"};
  return std::ranges::any_of(k_prefixes, [&](std::string_view each) { return name.starts_with(each); }) ||
         std::ranges::any_of(k_suffixes, [&](std::string_view each) { return name.ends_with(each); }) ||
         std::ranges::count(k_names, name) > 0;
}

}  // namespace podfit::guardrails

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "workload/custom/operators.hpp"
#include "workload/custom/own_pods.hpp"
#include "workload/custom/templates.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

constexpr std::string_view k_ray_cluster = "RayCluster";
constexpr std::string_view k_head_group = "headgroup";

Value with_ray_autoscaler(const Value& head, const Value& options) {
  auto container = operator_container(k_ray_cluster, "autoscaler", head["spec"]["containers"].at(0)["image"],
                                      {"500m", "512Mi"}, {"500m", "512Mi"});
  for (const auto* field : {"resources", "image", "securityContext", "env", "envFrom", "volumeMounts"}) {
    if (options[field]) container = container.with(field, options[field]);
  }
  return with_appended(head, {"spec", "containers"}, container);
}

Value with_wait_for_head(const Value& worker) {
  const auto& ray = worker["spec"]["containers"].at(0);
  return with_appended(
      worker, {"spec", "initContainers"},
      operator_container(k_ray_cluster, "wait-gcs-ready", ray["image"], {"200m", "256Mi"}, {"200m", "256Mi"})
          .with("securityContext", ray["securityContext"]));
}

/// The batch scheduler is a setting of the operator, which shows only in the labels that are written for it.
std::string_view ray_batch_scheduler(const Value& labels) {
  constexpr std::pair<std::string_view, std::string_view> k_queues[] = {{"volcano.sh/queue-name", "volcano"},
                                                                        {"yunikorn.apache.org/queue", "yunikorn"},
                                                                        {"kai.scheduler/queue", "kai-scheduler"}};
  for (const auto& [label, scheduler] : k_queues) {
    if (labels[label]) return scheduler;
  }
  return labels["ray.io/scheduler-name"].text();
}

Value with_batch_scheduler(const Value& pod_template, const Value& labels) {
  const auto name = ray_batch_scheduler(labels);
  if (name.empty() || name == "default") return pod_template;
  return pod_template.with({"spec", "schedulerName"}, label_value(k_ray_cluster, name));
}

std::int64_t ray_worker_count(const Value& group) {
  const auto fewest = count_or(group["minReplicas"], 0);
  const auto asked = count_or(group["replicas"], 0);
  const auto replicas = asked < fewest ? fewest : std::min(asked, count_or(group["maxReplicas"], INT32_MAX));
  return group["suspend"].is_true() ? 0
                                    : std::min<std::int64_t>(replicas * count_or(group["numOfHosts"], 1), INT32_MAX);
}

/// Missing if the cluster has no such group.
Value ray_group_template(const Value& cluster, bool is_head, std::string_view name) {
  if (is_head) return cluster["spec"]["headGroupSpec"]["template"];
  for (const auto& group : cluster["spec"]["workerGroupSpecs"].items()) {
    if (group["groupName"].text() == name) return group["template"];
  }
  return {};
}

OwnPods ray_group(const Applied& applied, const Path& path, bool is_head) {
  static const Symbol k_group("ray.io/group");
  static const Symbol k_type("ray.io/node-type");
  const auto& group = value_at(applied.object, path);
  const auto name = is_head ? k_head_group : group["groupName"].text();
  const std::string_view type = is_head ? "head" : "worker";
  const bool autoscales = applied.spec()["enableInTreeAutoscaling"].is_true();
  Role role{.name = is_head ? "head" : std::string(name),
            .site = PodSite::of_template(path / Path{"template"}, is_head ? Path() : path / Path{"replicas"}),
            .desired = applied.spec()["suspend"].is_true() ? 0 : (is_head ? 1 : ray_worker_count(group)),
            .pods = pods_labelled(applied, "ray.io/cluster")};
  std::erase_if(role.pods, [&](PodId id) {
    return label_of(applied.cluster, id, k_type) != type ||
           (!is_head && label_of(applied.cluster, id, k_group) != name);
  });

  auto finished = with_operator_labels(group["template"], k_ray_cluster,
                                       {{"ray.io/cluster", applied.name()},
                                        {k_group.text(), name},
                                        {k_type.text(), type},
                                        {"ray.io/is-ray-node", "yes"}});
  if (!finished["metadata"]["labels"]["app.kubernetes.io/name"])
    finished = with_operator_labels(finished, k_ray_cluster, {{"app.kubernetes.io/name", "kuberay"}});
  if (!is_head) {
    finished = with_wait_for_head(finished);
    role.pods_per_replica = std::max<std::int64_t>(count_or(group["numOfHosts"], 1), 1);
    if (autoscales && !group["suspend"].is_true() && !applied.spec()["suspend"].is_true())
      role.most = group["maxReplicas"];
  } else if (autoscales) {
    finished = with_ray_autoscaler(finished, applied.spec()["autoscalerOptions"]);
    role.site.containers.emplace_back("autoscaler", Path{"spec", "autoscalerOptions"});
  }
  finished = with_batch_scheduler(finished, applied.object["metadata"]["labels"]);
  const auto prefix =
      is_head ? fmt::format("{}-head-", applied.name()) : fmt::format("{}-{}-worker-", applied.name(), name);
  role.sample = {pod_from_template(applied.object, finished)
                     .with({"metadata", "generateName"}, label_value(k_ray_cluster, lowercase(prefix)))};
  role.trail = operator_trail(applied.object, group["template"], finished);

  OwnPods own{std::move(role)};
  // Only the autoscaler takes workers away from a cluster that has one.
  if (own.role.most || (autoscales && own.role.desired > 0))
    own.kept = std::max(own.role.desired, Replicas{{}, 0, own.role.pods}.active(applied.cluster));
  return own;
}

}  // namespace

/// As of KubeRay 1.7.
std::unique_ptr<Controller> ray_cluster(const Applied& applied) {
  const auto& spec = applied.spec();
  OwnPodsPlan plan{.strategy = "Recreate", .is_gang = !spec["enableInTreeAutoscaling"].is_true()};
  std::vector<Path> paths = {{"spec", "headGroupSpec"}};
  for (std::size_t index = 0; index < spec["workerGroupSpecs"].items().size(); ++index)
    paths.push_back({"spec", "workerGroupSpecs", index});
  const bool recreates = spec["upgradeStrategy"]["type"].text() == "Recreate";
  bool is_changed = false;
  for (const auto& path : paths) {
    const bool is_head = &path == paths.data();
    const auto& written = value_at(applied.object, path)["template"];
    if (!written) {
      plan.objections.unknowns.push_back(fmt::format("it has no {}.template", to_string(path)));
      continue;
    }
    check_template_fields(applied.object, path / Path{"template"}, plan.objections);
    auto& role = plan.groups.emplace_back(ray_group(applied, path, is_head)).role;
    const auto before = ray_group_template(applied.old, is_head, role.name);
    is_changed = is_changed || (before && !is_same_template(before, written));
    if (!recreates) note_unused_template(applied, before, written, role);
  }
  const auto& labels = applied.object["metadata"]["labels"];
  if (labels["ray.io/gang-scheduling-enabled"] && ray_batch_scheduler(labels).empty())
    plan.objections.unknowns.emplace_back("it asks KubeRay's batch scheduler to place its pods as a gang");
  for (auto& group : plan.groups) {
    group.replaces_live_pods = recreates && is_changed;
    if (group.replaces_live_pods) group.kept.reset();
  }
  return controller_of_own_pods(applied, std::move(plan));
}

}  // namespace podfit::workload

#include "simulation/dependents.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/owners.hpp"
#include "workload/controller.hpp"
#include "workload/references.hpp"

namespace podfit {
namespace {

template <class Filter>
void add_pods(const Cluster& cluster, std::string_view namespace_name, const Filter& filter, std::vector<PodId>& pods) {
  for (const auto shape : cluster.shapes_in(Symbol(namespace_name))) {
    for (const auto pod : cluster.pods_of(shape)) {
      if (cluster.pod(pod).exists() && filter(cluster.pod(pod), cluster.shape(shape))) pods.push_back(pod);
    }
  }
}

void add_retained_claims(const Cluster& cluster, const Value& set, Dependents& found) {
  if (set["spec"]["persistentVolumeClaimRetentionPolicy"]["whenDeleted"].text() != "Delete") return;
  for (const auto& each : set["spec"]["volumeClaimTemplates"].items()) {
    const auto prefix = each["metadata"]["name"].str() + '-' + set["metadata"]["name"].str() + '-';
    for (auto& claim : cluster.objects().list("PersistentVolumeClaim", set["metadata"]["namespace"].text(), prefix)) {
      if (parse_integer(claim["metadata"]["name"].text().substr(prefix.size())))
        found.objects.push_back(std::move(claim));
    }
  }
}

void add_owned(const Cluster& cluster, const Value& owner, Dependents& found) {
  const auto key = object_key(owner);
  const auto& kind = std::get<0>(key);
  const auto& namespace_name = std::get<1>(key);
  const auto& name = std::get<2>(key);
  const auto is_its = [&](const Pod& pod, const PodShape& shape) {
    if (kind == "Pod") return pod.name == name;
    if (shape.owner_kind == owner["kind"].text() && shape.owner_name == name) return true;
    return kind == "Deployment" && !cluster.objects().find("ReplicaSet", namespace_name, shape.owner_name.text()) &&
           seems_of_deployment(shape, owner);
  };
  add_pods(cluster, namespace_name, is_its, found.pods);
  // No chain of real owners leads back to its start, and the kinds here keep a faulty snapshot from making one.
  if (kind == "ReplicaSet" || kind == "Job" || kind == "ControllerRevision" || kind == "Pod") return;
  for (const auto* child_kind : {"ReplicaSet", "Job", "ControllerRevision"}) {
    for (const auto& child : cluster.objects().list(child_kind, namespace_name, name.substr(0, 40))) {
      const auto& controller = controller_of(child);
      if (controller["kind"].text() != owner["kind"].text() || controller["name"].text() != name) continue;
      add_owned(cluster, child, found);
      found.objects.push_back(child);
    }
  }
}

}  // namespace

Dependents dependents_of(const Cluster& cluster, const Value& object) {
  const auto [kind, namespace_name, name] = object_key(object);
  const auto live = cluster.objects().find(kind, namespace_name, name);
  Dependents found;
  if (kind == "Namespace" && !name.empty()) {
    add_pods(cluster, name, [](const Pod& /*pod*/, const PodShape& /*shape*/) { return true; }, found.pods);
    for (const auto& each : cluster.seen_kinds())
      std::ranges::move(cluster.objects().list(each, name), std::back_inserter(found.objects));
  } else if (is_workload_kind(kind) || kind != object["kind"].text()) {
    add_owned(cluster, object, found);
    if (kind == "StatefulSet") add_retained_claims(cluster, live ? live : object, found);
  }
  if (live) found.objects.push_back(live);
  std::ranges::sort(found.pods);
  found.pods.erase(std::unique(found.pods.begin(), found.pods.end()), found.pods.end());
  return found;
}

std::vector<PodId> users_of_claim(const Cluster& cluster, const Value& claim) {
  const Symbol name(claim["metadata"]["name"].text());
  const auto mounts_it = [&](const Pod& pod, const PodShape& /*shape*/) {
    return !pod.is_unplaced() && std::ranges::count(pod.claims, name) > 0;
  };
  std::vector<PodId> users;
  add_pods(cluster, claim["metadata"]["namespace"].text(), mounts_it, users);
  return users;
}

}  // namespace podfit

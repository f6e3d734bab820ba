#include "workload/makers.hpp"

#include <algorithm>
#include <set>

#include "model/owners.hpp"
#include "workload/custom/table.hpp"
#include "workload/kinds.hpp"

namespace podfit {
namespace {

/// Whether the operator of another modelled resource writes this one.
bool is_made_by_another(const Cluster& cluster, const Value& resource) {
  const auto& owner = controller_of(resource);
  return owner && has_controller(cluster, kind_of(owner)) &&
         cluster.objects().find(kind_of(owner), resource["metadata"]["namespace"].text(), owner["name"].text());
}

/// One shape for each controller that has or would have its pods.
std::vector<PodShape> direct_owners(const Cluster& cluster, const Value& resource) {
  std::vector<PodShape> shapes;
  std::set<std::pair<Symbol, Symbol>> seen;
  const auto add = [&](const PodShape& shape) {
    if (seen.emplace(shape.owner_kind, shape.owner_name).second) shapes.push_back(shape);
  };
  for (const auto& role : make_controller({cluster, resource, resource})->roles(cluster)) {
    add(PodShape::decode(role.sample.pod, nullptr));
    for (const auto pod : role.pods) add(cluster.shape_of(pod));
  }
  // A LeaderWorkerSet's leaders are of a StatefulSet of its own name, to which no pod leads while all are refused.
  const auto name = name_of(resource);
  const auto set = cluster.objects().find("StatefulSet", name.namespace_name, name.name);
  if (!shapes.empty() && controller_of(set)["kind"].text() == name.kind &&
      controller_of(set)["name"].text() == name.name)
    add(PodShape::decode(workload::pod_from_template(set, template_of(set)), nullptr));
  return shapes;
}

std::vector<Value> workloads_of(const Cluster& cluster, std::span<const PodShape> owners) {
  std::vector<Value> found;
  for (const auto& shape : owners) {
    if (!is_workload_kind(shape.owner_kind.text())) continue;
    if (auto owner =
            cluster.objects().find(shape.owner_kind.text(), shape.namespace_name.text(), shape.owner_name.text()))
      found.push_back(std::move(owner));
  }
  for (const auto& shape : owners) {
    const auto deployment = deployment_of(cluster, shape);
    if (deployment && std::ranges::none_of(found, [&](const Value& each) { return each.same_node(deployment); }))
      found.push_back(deployment);
  }
  return found;
}

}  // namespace

std::vector<Value> custom_workloads(const Cluster& cluster, std::string_view namespace_name) {
  std::vector<std::string_view> kinds;
  for (const auto& kind : workload::custom_kinds()) kinds.push_back(kind.name);
  for (const auto& described : cluster.described_kinds().items()) kinds.push_back(described["kind"].text());
  std::vector<Value> found;
  const auto& objects = cluster.objects();
  for (const auto kind : kinds) {
    std::ranges::copy_if(namespace_name.empty() ? objects.list_everywhere(kind) : objects.list(kind, namespace_name),
                         std::back_inserter(found),
                         [&](const Value& each) { return !is_made_by_another(cluster, each); });
  }
  return found;
}

std::vector<Value> workloads_under(const Cluster& cluster, const Value& resource) {
  return workloads_of(cluster, direct_owners(cluster, resource));
}

Value Makers::find(std::string_view namespace_name, std::string_view kind, std::string_view name) {
  const auto [entry, is_new] = m_namespaces.try_emplace(std::string(namespace_name));
  auto& owned = entry->second;
  for (const auto& resource : is_new ? custom_workloads(m_cluster, namespace_name) : std::vector<Value>()) {
    const auto owners = direct_owners(m_cluster, resource);
    for (const auto& shape : owners) owned.try_emplace({shape.owner_kind.str(), shape.owner_name.str()}, resource);
    for (const auto& each : workloads_of(m_cluster, owners))
      owned.try_emplace({each["kind"].str(), each["metadata"]["name"].str()}, resource);
  }
  const auto found = owned.empty() ? owned.end() : owned.find({std::string(kind), std::string(name)});
  return found != owned.end() ? found->second : Value();
}

Value Makers::of(const PodShape& shape) {
  return find(shape.namespace_name.text(), shape.owner_kind.text(), shape.owner_name.text());
}

Value Makers::of(const Value& workload) {
  const auto home = workload["metadata"]["namespace"].text();
  if (auto maker = find(home, workload["kind"].text(), workload["metadata"]["name"].text())) return maker;
  // The ReplicaSet of an earlier revision has no pods that lead to it.
  const auto& owner = controller_of(workload);
  const bool is_custom = owner && !is_workload_kind(kind_of(owner)) && has_controller(m_cluster, kind_of(owner));
  return is_custom && workload["kind"].text() == "ReplicaSet"
             ? m_cluster.objects().find(kind_of(owner), home, owner["name"].text())
             : Value();
}

}  // namespace podfit

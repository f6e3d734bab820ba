#include "simulation/volumes.hpp"

#include "scheduler/volume_binding.hpp"

namespace podfit {
namespace {

Volume provisioned(const Claim& claim, const StorageClass& its_class, NodeSelector nodes) {
  const Symbol name("pvc-" + claim.name.first.str() + '-' + claim.name.second.str());
  return {.name = name,
          .labels = {},
          .offers = claim.wants,
          .nodes = std::move(nodes),
          .claim = {},
          .driver = its_class.driver,
          .handle = name};
}

/// A driver ties a volume to the node's values for its topology keys.
NodeSelector reach_from(const Storage& storage, const StorageClass& its_class, const Node& node) {
  const auto* driver = storage.driver_on(node.name, its_class.driver);
  if (driver == nullptr) return {};
  NodeTerm term;
  for (const auto key : driver->topology_keys) {
    if (const auto* value = node.labels.find(key)) term.labels.push_back({key, Requirement::Operator::In, {*value}});
  }
  return term.labels.empty() ? NodeSelector() : NodeSelector{{term}};
}

/// The one named by the claim or reserved for it, or else the closest fit in access modes and then in size.
const Volume* matching_volume(const Storage& storage, const Claim& claim, bool waits_for_pod) {
  if (!claim.volume.empty()) {
    const auto* named = find_in(storage.volumes, claim.volume);
    auto unselective = claim;
    unselective.selector = {};
    return named != nullptr && (named->claim == claim.name || named->suits(unselective)) ? named : nullptr;
  }
  const auto excess = [](const Volume& volume) {
    return std::pair(volume.offers.access_modes.size(), volume.offers.bytes);
  };
  const Volume* best = nullptr;
  for (const auto& [name, volume] : storage.volumes) {
    if (!volume.suits(claim)) continue;
    if (volume.claim == claim.name) return &volume;
    if (!waits_for_pod && (best == nullptr || excess(volume) < excess(*best))) best = &volume;
  }
  return best;
}

void bind(Cluster& cluster, const Claim& claim, bool may_provision) {
  const auto& storage = cluster.storage();
  const auto* its_class = find_in(storage.classes, claim.wants.class_name);
  const bool waits_for_pod = its_class != nullptr && its_class->waits_for_pod;
  if (const auto* volume = matching_volume(storage, claim, waits_for_pod)) return cluster.bind_claim(claim, *volume);
  if (!may_provision || waits_for_pod || !claim.volume.empty() || its_class == nullptr || its_class->driver.empty())
    return;
  cluster.bind_claim(claim, provisioned(claim, *its_class, its_class->allowed_nodes));
}

}  // namespace

void bind_new_claim(Cluster& cluster, const NamespacedName& name) {
  bind(cluster, cluster.storage().claims.at(name), true);
}

void bind_waiting_claims(Cluster& cluster, const Value& added) {
  const Symbol added_class(added["kind"].text() == "StorageClass" ? added["metadata"]["name"].text() : "");
  const bool is_default =
      added["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"].text() == "true";
  for (const auto& [name, claim] : cluster.storage().claims) {
    if (claim.bound || claim.terminating) continue;
    // A claim that names no class gets a default one even if that comes later.
    const auto object = cluster.objects().find("PersistentVolumeClaim", name.first.text(), name.second.text());
    if (is_default && !storage_class_name(object))
      cluster.put_object(object.with({"spec", "storageClassName"}, added["metadata"]["name"]));
    bind(cluster, claim, claim.wants.class_name == added_class);
  }
}

void bind_claims_on(Cluster& cluster, const scheduler::Context& context, NodeId node) {
  if (context.pod.claims.empty()) return;
  const auto& storage = cluster.storage();
  for (const auto& [claim, volume] : scheduler::bindings_on(context, node)) {
    const auto& its_class = storage.classes.at(claim->wants.class_name);
    cluster.bind_claim(*claim, volume != nullptr ? *volume
                                                 : provisioned(*claim, its_class,
                                                               reach_from(storage, its_class, cluster.nodes()[node])));
  }
}

}  // namespace podfit

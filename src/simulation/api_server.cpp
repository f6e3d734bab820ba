#include "simulation/api_server.hpp"

#include "admission/resource_quota.hpp"
#include "model/apply.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "model/validation.hpp"
#include "simulation/api_replace.hpp"
#include "simulation/volumes.hpp"

namespace podfit {
namespace {

void store(Cluster& cluster, const Value& object, const Value& old, std::vector<Refusal>& refusals) {
  const auto kind = object["kind"].text();
  const auto usage = QuotaUsage::of_object(object, old);
  for (auto& refusal : check_quotas(cluster, usage, object)) refusals.push_back(std::move(refusal));
  if (!refusals.empty()) return;
  charge_quotas(cluster, usage);
  // The controller of a live claim has had its chance, but for a volume that is new.
  if (kind == "PersistentVolumeClaim" && old && old["spec"] == object["spec"]) return;
  cluster.put_object(object);
  if (kind == "PersistentVolumeClaim" && !old) bind_new_claim(cluster, Claim::decode(object).name);
  if (kind == "PersistentVolume" || kind == "StorageClass") bind_waiting_claims(cluster, object);
}

/// The server keeps its own fields, and the addresses that it gave a Service.
Value replaced(const Value& manifest, const Value& live) {
  auto object = manifest.with("status", live["status"]);
  for (const auto* field : {"uid", "creationTimestamp", "deletionTimestamp", "generation"})
    object = object.with({"metadata", field}, live["metadata"][field]);
  if (kind_of(manifest) != "Service" || manifest["spec"]["type"].text() == "ExternalName") return object;
  for (const auto* field : {"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"}) {
    if (object["spec"][field].empty()) object = object.with({"spec", field}, live["spec"][field]);
  }
  return object;
}

/// `update` gives what a live object becomes.
AppliedObject write(Cluster& cluster, const Value& manifest, const EnabledPlugins& plugins,
                    Value (*update)(const Value& manifest, const Value& live)) {
  AppliedObject applied{manifest};
  if (const auto unserved = check_served(manifest)) {
    applied.refusals.push_back({"validation", unserved->message, true, {{manifest[unserved->field], unserved->hint}}});
    return applied;
  }
  if (const auto invalidity = check_fields(manifest)) {
    applied.refusals.push_back(Refusal::from(invalidity));
    return applied;
  }

  const auto name = name_of(manifest);
  const auto kind = qualified_kind(name.api_version, name.kind);
  applied.old = cluster.objects().find(kind, name.namespace_name, name.name);
  const auto take = [&](Admitted admitted) {
    applied.stored = std::move(admitted.object);
    applied.refusals = std::move(admitted.refusals);
    applied.trail = std::move(admitted.trail);
  };
  if (applied.old) {
    take(admit_update(with_defaults(update(manifest, applied.old)), applied.old, cluster));
    store(cluster, applied.stored, applied.old, applied.refusals);
    if (kind == "ResourceQuota" && applied.refusals.empty() &&
        applied.old["spec"]["scopeSelector"] != applied.stored["spec"]["scopeSelector"]) {
      cluster.set_quota_usage({Symbol(name.namespace_name), Symbol(name.name)}, {});
    }
  } else if (kind == "Pod") {
    applied.stored = with_defaults(manifest.without("status"));
  } else {
    // Of all kinds, only a Node is created with the status that it is given.
    take(create_object(cluster, kind == "Node" ? manifest : manifest.without("status"), plugins));
  }
  return applied;
}

}  // namespace

Admitted create_object(Cluster& cluster, const Value& object, const EnabledPlugins& plugins) {
  auto admitted = admit(with_defaults(object), cluster, plugins);
  store(cluster, admitted.object, {}, admitted.refusals);
  return admitted;
}

void delete_object(Cluster& cluster, const Value& object) {
  if (object["kind"].text() != "Pod") charge_quotas(cluster, QuotaUsage::of_object(object), -1);
  cluster.delete_object(object);
}

AppliedObject apply_object(Cluster& cluster, const Value& manifest, const EnabledPlugins& plugins) {
  return write(cluster, manifest, plugins, merge_applied);
}

AppliedObject replace_object(Cluster& cluster, const Value& manifest, const EnabledPlugins& plugins) {
  return write(cluster, manifest, plugins, replaced);
}

}  // namespace podfit

#include "workload/references.hpp"

#include <algorithm>
#include <set>

#include "workload/controller.hpp"

namespace podfit {
namespace {

struct Collector {
  std::string namespace_name;
  std::vector<Reference> found = {};

  void add(std::string_view kind, const Value& name) {
    if (name.empty() || (kind == "ServiceAccount" && name.text() == "default")) return;
    ObjectKey key(kind, kind.ends_with("Class") ? "" : namespace_name, name.text());
    if (std::ranges::count(found, key, &Reference::key) == 0) found.push_back({std::move(key), name});
  }

  void add_config(std::string_view kind, const Value& reference, std::string_view name_field = "name") {
    if (!reference["optional"].is_true()) add(kind, reference[name_field]);
  }

  void add_container(const Value& container) {
    for (const auto& variable : container["env"].items()) {
      add_config("ConfigMap", variable["valueFrom"]["configMapKeyRef"]);
      add_config("Secret", variable["valueFrom"]["secretKeyRef"]);
    }
    for (const auto& source : container["envFrom"].items()) {
      add_config("ConfigMap", source["configMapRef"]);
      add_config("Secret", source["secretRef"]);
    }
  }

  void add_volume(const Value& volume, bool is_mounted) {
    add("PersistentVolumeClaim", volume["persistentVolumeClaim"]["claimName"]);
    add("StorageClass", storage_class_name(volume["ephemeral"]["volumeClaimTemplate"]));
    // The kubelet does not set up a volume that nothing mounts.
    if (!is_mounted) return;
    add_config("ConfigMap", volume["configMap"]);
    add_config("Secret", volume["secret"], "secretName");
    for (const auto& source : volume["projected"]["sources"].items()) {
      add_config("ConfigMap", source["configMap"]);
      add_config("Secret", source["secret"]);
    }
  }
};

}  // namespace

ObjectKey object_key(const Value& object) {
  return {qualified_kind(object["apiVersion"].text(), object["kind"].text()), object["metadata"]["namespace"].str(),
          object["metadata"]["name"].str()};
}

std::vector<Reference> references_of(const Value& object) {
  const auto [kind, namespace_name, name] = object_key(object);
  Collector collector{namespace_name};
  if (kind == "PersistentVolumeClaim" && object["spec"]["volumeName"].empty())
    collector.add("StorageClass", storage_class_name(object));
  if (!is_workload_kind(kind)) return std::move(collector.found);

  const auto& spec = template_of(object)["spec"];
  collector.add("ServiceAccount", spec[spec["serviceAccountName"].empty() ? "serviceAccount" : "serviceAccountName"]);
  collector.add("PriorityClass", spec["priorityClassName"]);
  collector.add("RuntimeClass", spec["runtimeClassName"]);
  std::set<std::string_view> mounted;
  for (const auto* list : {"initContainers", "containers"}) {
    for (const auto& container : spec[list].items()) {
      collector.add_container(container);
      for (const auto& mount : container["volumeMounts"].items()) mounted.insert(mount["name"].text());
    }
  }
  for (const auto& volume : spec["volumes"].items())
    collector.add_volume(volume, mounted.contains(volume["name"].text()));
  for (const auto& claim : object["spec"]["volumeClaimTemplates"].items())
    collector.add("StorageClass", storage_class_name(claim));
  return std::move(collector.found);
}

}  // namespace podfit

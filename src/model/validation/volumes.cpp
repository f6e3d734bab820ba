#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "model/resources.hpp"
#include "model/schema_table.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

void volume(const Field& field) {
  // The server goes through the types in the order of the schema, but starts with emptyDir.
  std::vector<std::string_view> types;
  for (const auto& property : schema::struct_named("Volume").properties) {
    if (property.type == nullptr || !field.value()[property.name]) continue;
    types.insert(property.name == "emptyDir" ? types.begin() : types.end(), property.name);
  }
  for (std::size_t index = 1; index < types.size(); ++index) {
    field[types[index]].forbidden("may not specify more than 1 volume type");
  }
}

void empty_dir(const Field& source) {
  if (quantity_of(source.value()["sizeLimit"]).is_negative()) {
    source["sizeLimit"].forbidden("SizeLimit field must be a valid resource quantity");
  }
}

/// The server leaves the item's index out of its paths.
void downward_api(const Field& source) {
  for (const auto& item : source["items"].items()) {
    const auto file = item.reported_as(source);
    if (!file["path"]) file["path"].required();
    check_projected_path(file["path"]);
    const auto resource = file["resourceFieldRef"];
    if (const auto reference = file["fieldRef"]) {
      check_field_reference(reference, {"metadata.annotations", "metadata.labels", "metadata.name",
                                        "metadata.namespace", "metadata.uid"});
      if (resource)
        file.invalid(Value::string("resource"), "fieldRef and resourceFieldRef can not be specified simultaneously");
    } else if (!resource) {
      file.required("one of fieldRef and resourceFieldRef is required");
    } else if (!resource["containerName"]) {
      resource["containerName"].required();
    } else {
      check_resource_reference(resource);
    }
    check_file_mode(file["mode"]);
  }
}

void check_token(const Field& token, const Field& projected) {
  const auto lifetime = token["expirationSeconds"];
  if (lifetime.number() < 600) lifetime.invalid("may not specify a duration less than 10 minutes");
  if (lifetime.number() > std::int64_t{1} << 32)
    lifetime.invalid("may not specify a duration larger than 2^32 seconds");
  const auto path = token["path"].reported_as(projected["path"]);
  if (!path) path.required();
  check_projected_path(path);
}

void projected(const Field& field) {
  std::set<std::string> paths;
  for (const auto& source : field["sources"].items()) {
    for (const auto* type : {"secret", "configMap", "downwardAPI"}) {
      for (const auto& item : source[type]["items"].items()) {
        const auto path = item["path"];
        if (!path || paths.emplace(path.text()).second) continue;
        const auto& name = source.value()[type]["name"];
        path.reported_as(field).invalid(name ? name : path.value(), "conflicting duplicate paths");
      }
    }
    if (const auto token = source["serviceAccountToken"]) check_token(token, field);
    if (source.value().members().size() > 1) source.forbidden("may not specify more than 1 volume type per source");
  }
}

void check_access_modes(const Field& modes) {
  bool has_shared = false;
  for (const auto& mode : modes.items()) {
    const bool known =
        mode.reported_as(modes).expect_one_of({"ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"});
    has_shared = has_shared || (known && mode.text() != "ReadWriteOncePod");
  }
  if (has_shared && modes.value().contains("ReadWriteOncePod")) {
    modes.forbidden("may not use ReadWriteOncePod with other access modes");
  }
}

void claim_spec(const Field& spec) {
  if (!spec["accessModes"]) spec["accessModes"].required("at least 1 access mode is required");
  check_access_modes(spec["accessModes"]);
  const auto storage = spec["resources"]["requests"]["storage"].reported_as(spec["resources"].entry("storage"));
  if (!storage) {
    storage.hinting("set resources.requests.storage").required();
  } else if (quantity_of(storage.value()) <= Quantity()) {
    storage.invalid("must be greater than zero");
  }
}

void persistent_volume_spec(const Field& spec) { check_access_modes(spec["accessModes"]); }

/// A volume that is itself invalid counts as absent, as it does for the server.
const Value* find_volume(const Field& name, const Field& volumes) {
  std::vector<std::string_view> names;
  for (const auto& candidate : volumes.value().items()) names.push_back(candidate["name"].text());
  const auto index = static_cast<std::size_t>(std::ranges::find(names, name.text()) - names.begin());
  if (index == names.size()) {
    name.hinting(suggestion(name.text(), names)).not_found();
  } else if (volumes.has_errors() && volumes.items()[index].has_errors()) {
    name.hinting("the volume itself is invalid").not_found();
  } else {
    return &volumes.value().at(index);
  }
  return nullptr;
}

bool any_has(const Value& list, std::string_view key, const Value& value) {
  return std::ranges::any_of(list.items(), [&](const Value& item) { return item[key] == value; });
}

/// The server leaves the mount's index out of most of these paths.
void check_mount_options(const Field& mount, const Field& mounts, const Value& container) {
  const auto unindexed = mount.reported_as(mounts);
  if (mount.value()["subPath"]) check_relative_path(unindexed["subPath"]);
  if (mount.value()["subPathExpr"]) {
    if (mount["subPath"]) mount["subPathExpr"].invalid("subPathExpr and subPath are mutually exclusive");
    check_relative_path(unindexed["subPathExpr"]);
  }
  const auto propagation = unindexed["mountPropagation"];
  if (propagation) propagation.expect_one_of({"Bidirectional", "HostToContainer", "None"});
  if (propagation.text() == "Bidirectional" && !container["securityContext"]["privileged"].is_true()) {
    propagation.forbidden("Bidirectional mount propagation is available only to privileged containers");
  }
  const auto recursive = unindexed["recursiveReadOnly"];
  if (!recursive || !recursive.expect_one_of({"Disabled", "Enabled", "IfPossible"}) || recursive.text() == "Disabled")
    return;
  if (!mount.value()["readOnly"].is_true()) recursive.forbidden("may only be specified when readOnly is true");
  if (propagation && propagation.text() != "None") {
    recursive.forbidden("may only be specified when mountPropagation is None or not specified");
  }
}

void check_devices(const Field& container, const Field& volumes) {
  const auto& mounts = container.value()["volumeMounts"];
  std::set<std::string> names;
  std::set<std::string> paths;
  for (const auto& device : container["volumeDevices"].items()) {
    const auto name = device["name"];
    const auto path = device["devicePath"];
    if (name && !names.emplace(name.text()).second) name.invalid("must be unique");
    const auto* source = find_volume(name, volumes);
    if (source != nullptr && !(*source)["persistentVolumeClaim"] && !(*source)["ephemeral"]) {
      name.invalid("can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode");
    }
    if (!paths.emplace(path.text()).second) path.invalid("must be unique");
    if (std::ranges::count(split(path.text(), '/'), "..") > 0) path.invalid("can not contain backsteps ('..')");
    if (any_has(mounts, "name", name.value())) name.invalid("must not already exist in volumeMounts");
    if (any_has(mounts, "mountPath", path.value())) path.invalid("must not already exist as a path in volumeMounts");
  }
}

constexpr auto k_volume_checks = std::to_array<StructCheck>({
    {"DownwardAPIProjection", downward_api},
    {"DownwardAPIVolumeSource", downward_api},
    {"EmptyDirVolumeSource", empty_dir},
    {"PersistentVolumeClaimSpec", claim_spec},
    {"PersistentVolumeSpec", persistent_volume_spec},
    {"ProjectedVolumeSource", projected},
    {"Volume", volume},
});

}  // namespace

std::span<const StructCheck> volume_checks() { return k_volume_checks; }

void check_mounts(const Field& container, const Field& volumes) {
  const auto mounts = container["volumeMounts"];
  const auto& devices = container.value()["volumeDevices"];
  std::set<std::string> paths;
  for (const auto& mount : mounts.items()) {
    const auto name = mount["name"];
    const auto path = mount["mountPath"];
    find_volume(name, volumes);
    if (!paths.emplace(path.text()).second) path.invalid("must be unique");
    if (any_has(devices, "name", name.value())) name.invalid("must not already exist in volumeDevices");
    if (any_has(devices, "devicePath", path.value())) path.invalid("must not already exist as a path in volumeDevices");
    check_mount_options(mount, mounts, container.value());
  }
  check_devices(container, volumes);
}

}  // namespace podfit::validation

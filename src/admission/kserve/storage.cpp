#include "admission/kserve/storage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "admission/kserve/inheritance.hpp"
#include "base/text.hpp"

namespace podfit::serving {
namespace {

Value for_storage(const Value& value, const ModelSource& source) {
  return given_by("KServe", value, source.uri.span());
}

bool takes_uri(const Value& format, std::string_view uri) {
  if (!format["prefix"].empty()) return uri.starts_with(format["prefix"].text());
  // The matcher recurses for each character, and the patterns in use look only at the scheme and the host.
  constexpr std::size_t k_longest = 256;
  const auto pattern = format["regex"].str();
  try {
    return !pattern.empty() && pattern.size() <= k_longest &&
           std::regex_search(std::string(uri.substr(0, k_longest)), std::regex(pattern));
  } catch (const std::regex_error&) {
    return false;
  }
}

std::string numbered(std::string_view name, const ModelSource& source) {
  return source.index == 0 ? std::string(name) : fmt::format("{}-{}", name, source.index);
}

Value with_mount(const Value& container, const Value& volume, std::string_view path, const ModelSource& source) {
  const auto& mounts = container["volumeMounts"];
  if (std::ranges::any_of(mounts.items(), [&](const Value& each) { return each["mountPath"].text() == path; }))
    return container;
  const auto mount = Value::object({{"name", volume["name"]}, {"mountPath", Value::string(path)}});
  return container.with("volumeMounts", mounts.appended(for_storage(mount, source)));
}

/// Adds the volume, and mounts it in the containers that read the model.
Value with_volume(Value spec, const Value& volume, std::string_view path, const ModelSource& source) {
  for (const auto name : {source.container, k_transformer_container}) {
    if (const auto container = item_named(spec["containers"], name))
      spec = spec.with("containers", with_named_item(spec["containers"], with_mount(container, volume, path, source)));
  }
  if (item_named(spec["volumes"], volume["name"].text())) return spec;
  return spec.with("volumes", spec["volumes"].appended(for_storage(volume, source)));
}

Value scratch_volume(const ModelSource& source) {
  return Value::object(
      {{"name", Value::string(numbered("kserve-provision-location", source))}, {"emptyDir", Value::object()}});
}

Value with_claim(const Value& spec, const ModelSource& source, std::string_view location) {
  const auto claim = Value::object({{"claimName", Value::string(location.substr(0, location.find('/')))}});
  const auto volume =
      Value::object({{"name", Value::string(numbered("kserve-pvc-source", source))}, {"persistentVolumeClaim", claim}});
  return with_volume(spec, volume, source.mount_path, source);
}

Value with_modelcar(Value spec, const ModelSource& source, std::string_view image, const Value& settings) {
  const auto name = numbered("modelcar", source);
  if (item_named(spec["containers"], name)) return spec;
  const auto amounts = Value::object({{"cpu", settings["cpuModelcar"]}, {"memory", settings["memoryModelcar"]}});
  auto car = Value::object({{"name", Value::string(name)},
                            {"image", Value::string(image)},
                            {"resources", Value::object({{"requests", amounts}, {"limits", amounts}})}});
  const auto fetcher = car.with("name", Value::string(numbered("modelcar-init", source)));
  if (const auto& user = settings["uidModelcar"]) {
    car = car.with({"securityContext", "runAsUser"}, user);
    if (const auto server = item_named(spec["containers"], source.container))
      spec = spec.with("containers",
                       with_named_item(spec["containers"], server.with({"securityContext", "runAsUser"}, user)));
  }
  spec = with_volume(spec, scratch_volume(source), numbered("/mnt", source), source);
  return spec.with("shareProcessNamespace", for_storage(Value::boolean(true), source))
      .with("initContainers", spec["initContainers"].appended(for_storage(fetcher, source)))
      .with("containers", spec["containers"].appended(for_storage(car, source)));
}

Value with_initializer(const Value& spec, const ModelSource& source, const Value& settings) {
  constexpr std::string_view k_name = "storage-initializer";
  if (item_named(spec["initContainers"], k_name)) return spec;
  auto container = Value::object(
      {{"name", Value::string(k_name)}, {"image", settings["image"]}, {"resources", resources_from(settings)}});
  if (const auto& custom = source.storage_container) {
    container = overlaid_container(container, given_by(actor_of(custom), custom["spec"]["container"]));
  } else {
    // Installations give it a security context in more than one way. One that is not seen is not held against it.
    container = container.with("securityContext", item_named(spec["containers"], source.container)["securityContext"]);
  }
  const auto volume = scratch_volume(source);
  container = for_storage(with_mount(container, volume, source.mount_path, source), source);
  return with_volume(spec, volume, source.mount_path, source)
      .with("initContainers", spec["initContainers"].appended(container));
}

}  // namespace

Value storage_container_for(const Cluster& cluster, std::string_view uri, std::string_view name) {
  for (const auto& each : cluster.objects().list_everywhere("ClusterStorageContainer.serving.kserve.io")) {
    const auto type = each["spec"]["workloadType"].text();
    if (each["disabled"].is_true() || (!type.empty() && type != "initContainer")) continue;
    const auto takes = [&](const Value& format) { return takes_uri(format, uri); };
    if (name.empty() ? std::ranges::any_of(each["spec"]["supportedUriFormats"].items(), takes)
                     : each["metadata"]["name"].text() == name) {
      return each;
    }
  }
  return {};
}

Value with_model(const Value& spec, const ModelSource& source, const KServeConfig& config) {
  const auto uri = source.uri.text();
  const auto end = uri.find("://");
  const auto scheme = end == k_nowhere ? std::string_view() : uri.substr(0, end);
  const auto location = end == k_nowhere ? uri : uri.substr(end + 3);
  const auto settings = config.section("storageInitializer");
  if (scheme == "pvc") return with_claim(spec, source, location);

  auto oci_mode = scheme == "oci" ? settings["ociModelMode"].text() : std::string_view();
  if (scheme.starts_with("oci+")) oci_mode = scheme.substr(4);
  const bool has_modelcars = settings["enableModelcar"].is_true() || settings["enableOciModelSupport"].is_true();
  if (oci_mode == "modelcar" || (scheme == "oci" && oci_mode.empty() && has_modelcars))
    return with_modelcar(spec, source, location, settings);
  // An image volume asks nothing of the scheduler.
  return oci_mode == "native" ? spec : with_initializer(spec, source, settings);
}

}  // namespace podfit::serving

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/value.hpp"

/// The ConfigMaps in which operators and meshes keep the settings that shape pods.
namespace podfit {

inline constexpr std::string_view k_linkerd_config_map = "linkerd-config";

/// `istio-sidecar-injector-canary` for the Service `istiod-canary`.
std::string istio_config_map(std::string_view istiod);

/// Of a mesh's ConfigMap: the fields that podfit reads, under the keys that hold them. Missing for any other object.
Value mesh_settings(const Value& config_map);

/// With those fields as its `status`, where they outlast the withholding of its data.
Value with_mesh_settings(const Value& config_map);

/// Whether podfit reads this key of a ConfigMap of KServe or Knative, so that its value is never withheld.
bool is_operator_setting(const Value& config_map, std::string_view key);

/// The names of those ConfigMaps that lie beside the Service of this entry of a webhook configuration.
std::vector<std::string> settings_behind(const Value& webhook);

}  // namespace podfit

#pragma once

#include <string>
#include <string_view>

#include "model/cluster.hpp"

namespace podfit::serving {

inline constexpr std::string_view k_kserve_defaults = "KServe defaults";
inline constexpr std::string_view k_model_container = "kserve-container";
inline constexpr std::string_view k_transformer_container = "transformer-container";
inline constexpr std::string_view k_service_label = "serving.kserve.io/inferenceservice";
inline constexpr std::string_view k_mode_annotation = "serving.kserve.io/deploymentMode";

/// What the controller tells the pod webhook.
inline constexpr std::string_view k_source_annotation = "internal.serving.kserve.io/storage-initializer-sourceuri";
inline constexpr std::string_view k_storage_container_annotation = "internal.serving.kserve.io/storage-container-name";
inline constexpr std::string_view k_puller_annotation = "internal.serving.kserve.io/agent";
inline constexpr std::string_view k_logger_annotation = "internal.serving.kserve.io/logger";
inline constexpr std::string_view k_batcher_annotation = "internal.serving.kserve.io/batcher";

/// The ConfigMap `inferenceservice-config`. A section that it lacks is as KServe ships it.
class KServeConfig {
 public:
  explicit KServeConfig(const Cluster& cluster);

  /// With an origin on each value.
  Value section(std::string_view name) const;
  /// Why a section that podfit reads cannot be read; empty if all can.
  std::string fault() const;
  bool is_changed() const;

 private:
  Value m_config_map;
};

/// A container's `resources`, from the settings `cpuRequest`, `memoryLimit` and so on.
Value resources_from(const Value& settings);

/// "Standard" for "RawDeployment", and "Knative" for "Serverless".
std::string_view current_mode_name(std::string_view mode);

/// The key of the block that says what a component runs: `model`, an older one such as `sklearn`, `art`, or
/// `containers`. KServe accepts only a component that has exactly one.
std::vector<std::string_view> implementations_of(std::string_view name, const Value& component);

}  // namespace podfit::serving

#pragma once

#include "admission/kserve/config.hpp"

namespace podfit::serving {

/// How a model gets into a pod.
struct ModelSource {
  Value uri;
  std::string_view container = k_model_container;  ///< The one that serves it.
  Value storage_container = {};                    ///< The ClusterStorageContainer that downloads it, if any.
  std::size_t index = 0;                           ///< Its place among the pod's models.
  std::string mount_path = "/mnt/models";
};

/// The ClusterStorageContainer that has this name, or with no name the first that takes the URI. It may be missing.
Value storage_container_for(const Cluster& cluster, std::string_view uri, std::string_view name);

/// The pod spec with the claim, the modelcar or the storage initializer that the URI calls for. Doing it twice changes
/// nothing.
Value with_model(const Value& spec, const ModelSource& source, const KServeConfig& config);

}  // namespace podfit::serving

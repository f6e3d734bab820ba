#pragma once

#include <optional>

#include "admission/kserve/config.hpp"
#include "workload/serving/templates.hpp"

namespace podfit::serving {

/// The predictor, transformer or explainer of an InferenceService, as far as its two modes are alike.
struct Component {
  std::string name;  ///< Of its Deployment or Knative Service.
  Assembly assembly = {};
  PodSite site = {};
  bool inherits_change = false;  ///< Its runtime or KServe's configuration is in the change.
};

/// Nothing if it cannot be made, and then `objections` says why. `key` is its member of the service's spec.
std::optional<Component> assemble_component(const Cluster& cluster, const Value& service, const std::string& key,
                                            const KServeConfig& config, Objections& objections);

}  // namespace podfit::serving

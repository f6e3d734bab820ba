#pragma once

#include "workload/controller.hpp"

namespace podfit::serving {

/// The ServingRuntime or ClusterServingRuntime that KServe takes for a predictor's `model`. If there is none, the
/// result is missing, and `objections` says why.
Value runtime_for(const Cluster& cluster, std::string_view namespace_name, const Value& model, Objections& objections);

/// The image of the runtime's merged container, with the tag that KServe gives it.
Value served_image(const Value& container, const Value& model, const Value& runtime);

}  // namespace podfit::serving

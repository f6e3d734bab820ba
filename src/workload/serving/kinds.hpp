#pragma once

#include "workload/controller.hpp"

namespace podfit::workload {

/// The strategy of a service that has no pods until a request comes.
inline constexpr std::string_view k_cold_start = "cold start from zero";

std::unique_ptr<Controller> inference_service(const Applied& applied);
std::unique_ptr<Controller> llm_inference_service(const Applied& applied);
std::unique_ptr<Controller> knative_service(const Applied& applied);

}  // namespace podfit::workload

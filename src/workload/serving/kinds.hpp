#pragma once

#include "workload/controller.hpp"

namespace podfit::workload {

std::unique_ptr<Controller> inference_service(const Applied& applied);
std::unique_ptr<Controller> llm_inference_service(const Applied& applied);
std::unique_ptr<Controller> knative_service(const Applied& applied);

}  // namespace podfit::workload

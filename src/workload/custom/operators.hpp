#pragma once

#include "workload/controller.hpp"

namespace podfit::workload {

std::unique_ptr<Controller> argo_rollout(const Applied& applied);

}  // namespace podfit::workload

#pragma once

#include "admission/plugin.hpp"

namespace podfit::admission {

/// KServe's pod mutator: the accelerator selector, the model's storage and the agent.
void mutate_kserve_pod(Request& request);
void validate_inference_service(Request& request);

}  // namespace podfit::admission

#pragma once

#include "workload/controller.hpp"

/// The LLMInferenceServiceConfigs under a service, and how they merge.
namespace podfit::serving {

/// A spec that has a part in the result.
struct LlmLayer {
  std::string actor;
  Value spec;
  bool is_changed = false;
};

/// From the service's own namespace, or else from the one that KServe is installed in.
std::optional<LlmLayer> llm_config(const Applied& applied, std::string_view name);

/// What scheduling and admission read of a preset that KServe ships, by the end of its name.
Value shipped_preset(std::string_view preset);

/// Mappings merge, and those named `template` or `worker` merge as pod specs.
Value overlaid_llm_spec(Value base, const Value& patch);

}  // namespace podfit::serving

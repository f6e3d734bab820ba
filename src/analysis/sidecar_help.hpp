#pragma once

#include <string>

#include "admission/admission.hpp"

namespace podfit {

/// The annotations that size the pod's mesh proxy, if it would fit with `excess` less of that proxy. Otherwise empty.
std::string sidecar_help(const Value& pod_spec, std::string_view side, std::string_view resource, Quantity excess);

/// How to change a mesh's containers, if they are what the pod is refused for. Otherwise empty.
std::string sidecar_help(const Value& pod_spec, const Refusal& refusal);

}  // namespace podfit

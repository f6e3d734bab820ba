#pragma once

#include "source/manifests.hpp"
#include "source/targets/target.hpp"

namespace podfit {

/// Builds the folder. Each value's span is in the base, the patch or the kustomization that set it.
Result<Manifests> build_kustomization(const TargetSource& source);

/// Every file and folder that the build reads, found without running it. What cannot be read is listed all the same.
std::vector<std::string> kustomization_inputs(const TargetSource& source);

}  // namespace podfit

#pragma once

#include "source/manifests.hpp"
#include "source/targets/target.hpp"

namespace podfit {

/// The objects of all its sources. `namespace_name` is that of a chart's release.
Result<Manifests> render(const Target& target, const std::string& namespace_name);

/// The files and folders whose change can change what it renders, those that declare it included.
std::vector<std::string> inputs_of(const Target& target);

}  // namespace podfit

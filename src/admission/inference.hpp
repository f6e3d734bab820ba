#pragma once

#include <map>
#include <string>

#include "model/cluster.hpp"

namespace podfit {

/// The optional admission plugins that the cluster seems to run, each with the evidence for it.
/// The API does not say which are on, so this goes by the provider and by what live pods show.
std::map<std::string, std::string> infer_admission_plugins(const Cluster& cluster);

}  // namespace podfit

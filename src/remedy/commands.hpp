#pragma once

#include <span>
#include <string>

#include "base/finding.hpp"
#include "document/edit.hpp"
#include "model/cluster.hpp"

/// kubectl commands for the user to run. Every name and value in them is one word to a shell, whatever it holds.
namespace podfit {

/// `kubectl <verb> -n ml deployment/web`.
std::string kubectl_command(std::string_view verb, const ObjectName& name);

/// A JSON patch that does to the live `object` what `apply_edits` does.
std::string patch_command(const Value& object, std::span<const Edit> edits);

/// The pods are of one namespace, and there is at least one.
std::string delete_command(std::span<const PodId> pods, const Cluster& cluster);

}  // namespace podfit

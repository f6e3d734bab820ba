#pragma once

#include "analysis/why/symptoms.hpp"

namespace podfit::why {

/// Empty for a code that is the program's own.
std::string_view exit_meaning(std::int64_t code);

/// What the registry's answer means.
std::string pull_help(std::string_view message, std::string_view image, const Value& pod);

/// For the kubelet's message that it cannot set up a container, a volume or a sandbox.
Symptom refused_start(const std::string& headline, const std::string& message, const Cluster& cluster,
                      std::string_view namespace_name);

/// `memory`, `ephemeral-storage` or the like; empty if the message of an eviction names none.
std::string evicted_for(std::string_view message);

}  // namespace podfit::why

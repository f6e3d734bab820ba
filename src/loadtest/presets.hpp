#pragma once

#include "loadtest/endpoint.hpp"

namespace podfit::loadtest {

/// Completes the path, and sets the body unless there is one.
Result<> apply_preset(const Flags& flags, const std::string& model, Endpoint& endpoint);

}  // namespace podfit::loadtest

#pragma once

#include "admission/plugin.hpp"

/// Kyverno 1.19's resource webhooks, with the default settings of its chart.
namespace podfit::kyverno {

void mutate(admission::Request& request);
void validate(admission::Request& request);

}  // namespace podfit::kyverno

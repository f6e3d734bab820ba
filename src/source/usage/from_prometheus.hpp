#pragma once

#include <cstdint>

#include "source/prometheus/client.hpp"
#include "source/usage/formats.hpp"
#include "source/usage/read.hpp"

namespace podfit {

/// Reads the `seconds` before `end`.
Result<UsageReading> read_from_prometheus(prometheus::Client& client, std::int64_t seconds, std::int64_t end,
                                          const UsageNeeds& needs);

}  // namespace podfit

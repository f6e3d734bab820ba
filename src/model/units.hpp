#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace podfit {

/// `readable_amount` for a sentence, in which a bare number of cores would have no unit.
std::string amount_with_unit(std::string_view resource, std::int64_t amount);

}  // namespace podfit

#pragma once

#include <string>
#include <string_view>

namespace podfit {

/// A kind's resource in URLs and in rules. For a custom one, it is the plural that English and convention give.
std::string plural_of(std::string_view group, std::string_view kind);

}  // namespace podfit

#include "base/duration.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

namespace podfit {

std::optional<double> parse_duration(std::string_view text) {
  using Unit = std::pair<std::string_view, double>;
  constexpr Unit k_units[] = {{"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"μs", 1e-6}, {"ms", 1e-3},
                              {"s", 1},     {"m", 60},    {"h", 3600},  {"d", 86400}};
  constexpr std::string_view k_digits = "0123456789.";
  double seconds = 0;
  if (text == "0") return seconds;
  while (!text.empty()) {
    const auto number = text.substr(0, text.find_first_not_of(k_digits));
    text.remove_prefix(number.size());
    const auto* unit = std::ranges::find(k_units, text.substr(0, text.find_first_of(k_digits)), &Unit::first);
    double count = 0;
    const auto [end, fault] = std::from_chars(number.begin(), number.end(), count);
    if (unit == std::end(k_units) || fault != std::errc() || end != number.end()) return std::nullopt;
    seconds += count * unit->second;
    text.remove_prefix(unit->first.size());
  }
  return seconds;
}

}  // namespace podfit

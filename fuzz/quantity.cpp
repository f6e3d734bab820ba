#include "base/quantity.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "base/text.hpp"
#include "target.hpp"

namespace podfit::fuzz {
namespace {

/// What a well-formed quantity stands for, by the C library's arithmetic.
long double estimate(std::string_view text) {
  constexpr std::string_view k_prefixes = "num_kMGTPE";
  const auto number = text.substr(0, text.find_first_not_of("+-.0123456789"));
  const auto suffix = text.substr(number.size());
  const auto read = [](const std::string& written) { return std::strtold(written.c_str(), nullptr); };
  if (suffix.empty()) return read(std::string(number));
  if (suffix.ends_with('i'))
    return std::ldexp(read(std::string(number)), 10 * static_cast<int>(std::string_view("_KMGTPE").find(suffix[0])));
  if (suffix.size() > 1) return read(std::string(text));
  return read(std::string(number) + 'e' + std::to_string(3 * static_cast<int>(k_prefixes.find(suffix[0])) - 9));
}

void check_size(const Quantity& quantity, std::string_view text) {
  // As in Kubernetes, an exponent is cut to 32 bits.
  const auto exponent = text.find_first_of("eE");
  if (exponent != k_nowhere && text.size() - exponent > 10) return;
  constexpr auto k_most = static_cast<long double>(std::numeric_limits<std::int64_t>::max());
  const auto exact = estimate(text);
  for (const auto& [found, scale] : {std::pair(quantity.value(), 1), std::pair(quantity.milli(), 1000)}) {
    const auto wanted = std::min(std::abs(exact) * scale, k_most);
    const auto excess = std::abs(static_cast<long double>(found)) - wanted;
    const auto slack = wanted * 1e-18L;
    require(excess >= -slack && excess <= 1 + slack, "a quantity is its number, rounded up", text);
  }
  require(exact == 0 || quantity.is_negative() == (exact < 0), "a quantity has its number's sign", text);
}

void check_spelling(const Quantity& quantity) {
  // Kubernetes caps what it reads with a binary suffix, and only that.
  const auto most = std::numeric_limits<std::int64_t>::max();
  if (quantity.format() == Quantity::Format::Binary && std::abs(quantity.value()) == most) return;
  const auto text = quantity.str();
  const auto again = Quantity::parse(text);
  require(again && *again == quantity, "a quantity that was printed reads back", text);
}

void check_arithmetic(const Quantity& left, const Quantity& right) {
  const auto sum = left + right;
  require(sum == right + left, "a sum does not depend on its order");
  require(right.is_negative() ? sum <= left : sum >= left, "a sum does not wrap around");
  const auto ceiling = Quantity::parse("1e27").value();
  if (sum < ceiling && sum > ceiling.times(-1)) require(sum - right == left, "a sum below the ceiling is exact");
  require(left.times(2) == left + left, "twice is a sum");
  const auto product = left.times(right.value());
  require(product.is_zero() == (left.is_zero() || right.is_zero()), "a product does not wrap to zero");
  require(product.is_zero() || product.is_negative() == (left.is_negative() != right.is_negative()),
          "a product keeps its sign");
  require(left.rounded_to_milli().milli() == left.milli(), "rounding twice changes nothing");
  for (const auto& each : {left, sum, product, left.rounded_to_milli()}) check_spelling(each);
}

}  // namespace

void fuzz_quantity(std::string_view bytes) {
  Quantity previous;
  for (const auto text : split(bytes, k_divider)) {
    const auto quantity = Quantity::parse(text);
    if (!quantity) return;
    check_size(*quantity, trim(text));
    check_arithmetic(*quantity, std::exchange(previous, *quantity));
  }
}

}  // namespace podfit::fuzz

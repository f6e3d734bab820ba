#include "base/quantity.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <ranges>

#include "base/text.hpp"

namespace podfit {
namespace {

__extension__ using Wide = __int128;
using Format = Quantity::Format;

constexpr Wide k_unit = 1'000'000'000;
constexpr Wide k_thousandth = 1'000'000;
constexpr Wide k_ceiling = k_unit * k_unit * k_unit * k_unit;
constexpr Wide k_largest_int64 = std::numeric_limits<std::int64_t>::max();
constexpr std::array<std::string_view, 10> k_decimal_suffixes = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> k_binary_suffixes = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
constexpr std::string_view k_digits = "0123456789";

struct Suffix {
  Format format;
  std::int64_t power;  ///< Of 1024 for `Binary`, of 10 otherwise.
};

std::optional<Suffix> parse_suffix(std::string_view text) {
  if (const auto* at = std::ranges::find(k_decimal_suffixes, text); at != k_decimal_suffixes.end()) {
    return Suffix{Format::Decimal, (at - k_decimal_suffixes.begin() - 3) * 3};
  }
  if (const auto* at = std::ranges::find(k_binary_suffixes, text); at != k_binary_suffixes.end()) {
    return Suffix{Format::Binary, at - k_binary_suffixes.begin()};
  }
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  const auto power = parse_integer(text.substr(text.size() > 1 && text[1] == '+' ? 2 : 1));
  if (!power) return std::nullopt;
  return Suffix{Format::Exponent, static_cast<std::int32_t>(*power)};
}

std::string_view take(std::string_view& text, std::string_view characters, std::size_t most = std::string_view::npos) {
  const auto taken = text.substr(0, std::min(most, text.find_first_not_of(characters)));
  text.remove_prefix(taken.size());
  return taken;
}

void multiply_by_1024(std::string& digits) {
  int carry = 0;
  for (char& digit : std::views::reverse(digits)) {
    carry += (digit - '0') * 1024;
    digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  digits.insert(0, std::to_string(carry));
}

/// `digits` × 10^`power`, rounded up.
Wide scaled(std::string_view digits, std::int64_t power) {
  const auto size = static_cast<std::int64_t>(digits.size());
  const auto kept = static_cast<std::size_t>(std::clamp<std::int64_t>(size + power, 0, size));
  Wide number = 0;
  for (const char digit : digits.substr(0, kept)) number = std::min(number * 10 + (digit - '0'), k_ceiling);
  if (digits.find_first_not_of('0', kept) != std::string_view::npos) ++number;
  for (; power > 0 && number != 0 && number < k_ceiling; --power) number *= 10;
  return number;
}

/// The nanos and format of a short whole number with a usual suffix, which nearly every quantity is.
std::optional<std::pair<Wide, Format>> plain_quantity(std::string_view text) {
  constexpr std::size_t k_most_digits = 9;
  std::int64_t number = 0;
  std::size_t size = 0;
  for (; size < text.size() && size < k_most_digits && text[size] >= '0' && text[size] <= '9'; ++size)
    number = number * 10 + (text[size] - '0');
  if (size == 0 || text[0] == '0') return std::nullopt;
  const auto suffix = text.substr(size);
  if (suffix.empty()) return std::pair(number * k_unit, Format::Decimal);
  if (suffix == "m") return std::pair(number * k_thousandth, Format::Decimal);
  if (suffix == "Mi") return std::pair((number << 20) * k_unit, Format::Binary);
  if (suffix == "Gi") return std::pair((number << 30) * k_unit, Format::Binary);
  return std::nullopt;
}

Wide divided_away_from_zero(Wide number, Wide divisor) {
  return (number + (number < 0 ? 1 - divisor : divisor - 1)) / divisor;
}

std::int64_t narrowed(Wide number) {
  return static_cast<std::int64_t>(std::clamp(number, -k_largest_int64, k_largest_int64));
}

std::string decimal(Wide number) {
  if (number != 0 && number == narrowed(number)) return std::to_string(narrowed(number));
  std::string digits;
  for (Wide rest = number < 0 ? -number : number; rest != 0; rest /= 10) {
    digits.insert(digits.begin(), static_cast<char>('0' + rest % 10));
  }
  return number < 0 ? '-' + digits : digits;
}

}  // namespace

Quantity::Quantity(Wide nanos, Format format) : m_nanos(std::clamp(nanos, -k_ceiling, k_ceiling)), m_format(format) {}

Quantity Quantity::of(std::int64_t units, Format format) { return {units * k_unit, format}; }

Quantity Quantity::of_milli(std::int64_t thousandths) { return {thousandths * k_thousandth, Format::Decimal}; }

Result<Quantity> Quantity::parse(std::string_view text) {
  if (const auto plain = plain_quantity(text)) return Quantity(plain->first, plain->second);
  text = trim(text);
  auto rest = text;
  const bool negative = take(rest, "+-", 1) == "-";
  take(rest, "0");
  const auto whole = take(rest, k_digits);
  const bool has_point = !take(rest, ".", 1).empty();
  const auto fraction = take(rest, k_digits);
  const auto suffix = parse_suffix(rest);
  take(rest, "eEinumkKMGTP");
  take(rest, "+-", 1);
  take(rest, k_digits);
  if (text.empty() || !rest.empty()) {
    return fail("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'");
  }
  if (!suffix) return fail("unable to parse quantity's suffix");

  auto digits = std::string(whole).append(fraction);
  auto power = -static_cast<std::int64_t>(fraction.size());
  const bool plain = !has_point && text[0] == digits[0] && suffix->format != Format::Exponent;
  if (suffix->format == Format::Binary) {
    for (std::int64_t step = 0; step < suffix->power; ++step) multiply_by_1024(digits);
    const Wide nanos = std::min(scaled(digits, power + 9), k_largest_int64 * k_unit);
    Quantity quantity(negative ? -nanos : nanos, nanos > 0 && nanos < k_unit ? Format::Decimal : Format::Binary);
    const bool echoed =
        fraction.empty() && std::ssize(whole) + 3 * suffix->power <= 14 && parse_integer(whole).value_or(0) % 8 != 0;
    if (echoed && !plain) quantity.m_spelling = Symbol(text);
    return quantity;
  }
  power += suffix->power;
  const Wide nanos = scaled(digits, power + 9);
  Quantity quantity(negative ? -nanos : nanos, suffix->format);
  const bool echoed =
      !whole.empty() && digits.size() <= 18 && power >= -9 && power % 3 == 0 && !digits.ends_with("000");
  if (echoed && !plain) quantity.m_spelling = Symbol(text);
  return quantity;
}

std::int64_t Quantity::value() const { return narrowed(divided_away_from_zero(m_nanos, k_unit)); }

std::int64_t Quantity::milli() const { return narrowed(divided_away_from_zero(m_nanos, k_thousandth)); }

Quantity Quantity::rounded_to_milli() const {
  if (m_nanos % k_thousandth == 0) return *this;
  return {divided_away_from_zero(m_nanos, k_thousandth) * k_thousandth, m_format};
}

std::string Quantity::str() const {
  if (!m_spelling.empty()) return m_spelling.str();
  if (m_nanos == 0) return "0";
  std::size_t step = 0;
  Wide number = m_nanos;
  if (m_format == Format::Binary && number % k_unit == 0 && (number >= 1024 * k_unit || number <= -1024 * k_unit)) {
    for (number /= k_unit; number % 1024 == 0 && step + 1 < k_binary_suffixes.size(); ++step) number /= 1024;
    return decimal(number).append(k_binary_suffixes[step]);
  }
  const bool exponent = m_format == Format::Exponent;
  for (; number % 1000 == 0 && (exponent || step + 1 < k_decimal_suffixes.size()); ++step) number /= 1000;
  if (!exponent) return decimal(number).append(k_decimal_suffixes[step]);
  return step == 3 ? decimal(number) : decimal(number) + 'e' + std::to_string(static_cast<int>(step) * 3 - 9);
}

Quantity& Quantity::operator+=(const Quantity& other) {
  return *this = Quantity(m_nanos + other.m_nanos, is_zero() ? other.m_format : m_format);
}

Quantity& Quantity::operator-=(const Quantity& other) { return *this += other.times(-1); }

Quantity Quantity::times(std::int64_t factor) const {
  Wide product = 0;
  if (__builtin_mul_overflow(m_nanos, factor, &product))
    product = is_negative() != (factor < 0) ? -k_ceiling : k_ceiling;
  return {product, m_format};
}

}  // namespace podfit

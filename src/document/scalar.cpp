#include "document/scalar.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "base/text.hpp"
#include "document/encoding.hpp"

namespace podfit {
namespace {

using Type = Value::Type;

constexpr std::string_view k_digits = "0123456789";
constexpr double k_infinity = std::numeric_limits<double>::infinity();

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Removes at most `most` leading `characters`, and returns how many there were.
std::size_t drop(std::string_view& text, std::string_view characters, std::size_t most = std::string_view::npos) {
  const auto count = std::min({most, text.size(), text.find_first_not_of(characters)});
  text.remove_prefix(count);
  return count;
}

/// The fewest digits that identify `number`, with an exponent only if that lies outside [`least`, `limit`).
template <class Float>
std::string shortest(Float number, int least, int limit) {
  std::array<char, 32> buffer{};
  const auto end = std::to_chars(buffer.begin(), buffer.end(), std::abs(number), std::chars_format::scientific).ptr;
  std::string digits(buffer.data(), end);
  const std::string sign = std::signbit(number) ? "-" : "";
  const auto mark = digits.find('e');
  const auto exponent = std::stoi(digits.substr(mark + 1));
  if (exponent < least || exponent >= limit) return sign + digits;
  digits.resize(mark);
  std::erase(digits, '.');
  if (exponent < 0) return sign + "0." + std::string(static_cast<std::size_t>(-exponent - 1), '0') + digits;
  const auto whole = static_cast<std::size_t>(exponent) + 1;
  return sign + (digits.size() > whole ? digits.insert(whole, ".") : digits.append(whole - digits.size(), '0'));
}

std::optional<Scalar> resolve_float(std::string_view text) {
  auto rest = text;
  drop(rest, "+-", 1);
  auto digits = drop(rest, k_digits);
  if (drop(rest, ".", 1) != 0) digits += drop(rest, k_digits);
  if (drop(rest, "eE", 1) != 0) {
    drop(rest, "+-", 1);
    if (drop(rest, k_digits) == 0) return std::nullopt;
  }
  if (digits == 0 || !rest.empty()) return std::nullopt;
  // Unlike `from_chars`, this tells overflow from underflow. The program never leaves the C locale.
  const double number = std::strtod(std::string(text).c_str(), nullptr);
  if (std::isinf(number)) return std::nullopt;
  return real_scalar(number);
}

/// As Go's `ParseInt` and then `ParseUint` read it, with the base taken from the prefix.
std::optional<Scalar> resolve_integer(std::string_view text) {
  const bool signed_binary = text.starts_with("0b-") || text.starts_with("0b+");
  if (signed_binary) text.remove_prefix(2);
  const bool negative = text.starts_with('-');
  const bool has_sign = drop(text, "+-", 1) != 0;
  int base = signed_binary ? 2 : 10;
  if (!signed_binary && text.size() > 1 && drop(text, "0", 1) != 0) {
    base = 8;
    if (drop(text, "xX", 1) != 0) {
      base = 16;
    } else if (drop(text, "bB", 1) != 0) {
      base = 2;
    } else {
      drop(text, "oO", 1);
    }
  }
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  if (size <= std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0)) {
    return Scalar{Type::Integer, (negative && size != 0 ? "-" : "") + std::to_string(size)};
  }
  if (has_sign) return std::nullopt;
  return Scalar{Type::Real, real_scalar(static_cast<double>(size)).text};
}

std::optional<Scalar> resolve_number(std::string_view text) {
  std::string bare(text);
  std::erase(bare, '_');
  if (text[0] != '.') {
    auto integer = resolve_integer(bare);
    return integer ? integer : resolve_float(bare);
  }
  // After a leading point, Go's own rule holds: an underscore stands between two digits.
  for (auto at = text.find('_'); at != std::string_view::npos; at = text.find('_', at + 1)) {
    if (!is_digit(text[at - 1]) || at + 1 == text.size() || !is_digit(text[at + 1])) return std::nullopt;
  }
  return resolve_float(bare);
}

std::optional<std::string> decode_base64(std::string_view text) {
  constexpr std::string_view k_alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == '\n' || c == '\r'; });
  if (digits.size() % 4 != 0) return std::nullopt;
  for (int padding = 0; padding < 2 && digits.ends_with('='); ++padding) digits.pop_back();
  std::string bytes;
  std::size_t bits = 0;
  int count = 0;
  for (const char digit : digits) {
    const auto value = k_alphabet.find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | value;
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes += static_cast<char>(bits >> count);
    }
  }
  return bytes;
}

/// Go's encoding/json gives each byte of a malformed sequence a U+FFFD of its own.
std::string repaired_by_byte(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const auto lead = static_cast<unsigned char>(bytes[0]);
    const auto sequence = bytes.substr(0, static_cast<std::size_t>(std::max(1, std::countl_one(lead))));
    std::string repaired;
    append_repaired_utf8(sequence, repaired);
    if (repaired == sequence) {
      text += sequence;
    } else {
      append_utf8(k_replacement_character, text);
    }
    bytes.remove_prefix(repaired == sequence ? sequence.size() : 1);
  }
  return text;
}

/// A date; with `T`, a time and a zone; or with spaces and a time. Only the zone needs its leading zeros.
bool is_timestamp(std::string_view text) {
  const auto field = [&](std::string_view marks) {
    const auto digits = drop(text, marks, 1) == 1 ? text : std::string_view();
    const auto count = drop(text, k_digits, 2);
    return std::string(count == 1 ? "0" : "").append(digits.substr(0, count));
  };
  const auto year = text.substr(0, 4);
  text.remove_prefix(year.size());
  auto padded = std::string(year) + '-' + field("-");
  padded += '-' + field("-");
  if (text.empty()) return parse_time(padded + "T00:00:00Z").has_value();
  const bool has_zone = !text.starts_with(' ');
  while (text.starts_with("  ")) text.remove_prefix(1);
  padded += 'T' + field("Tt ");
  padded += ':' + field(":");
  padded += ':' + field(":");
  if (!parse_time(padded + 'Z') || (drop(text, ".,", 1) == 1 && drop(text, k_digits) == 0)) return false;
  if (!has_zone || text == "Z") return text.size() == (has_zone ? 1 : 0);
  if (text.size() != std::string_view("+00:00").size()) return false;
  const auto hours = field("+-");
  const auto minutes = field(":");
  return text.empty() && !hours.empty() && hours <= "24" && !minutes.empty() && minutes <= "60";
}

}  // namespace

Scalar real_scalar(double number) {
  if (std::isnan(number)) return {Type::Real, ".nan", number};
  if (std::isinf(number)) return {Type::Real, number < 0 ? "-.inf" : ".inf", number};
  auto text = number == 0 ? "0" : shortest(number, -6, 21);
  if (const auto at = text.find("e-0"); at != std::string::npos) text.erase(at + 2, 1);
  const auto type = parse_integer(text) ? Type::Integer : Type::Real;
  return {type, std::move(text), number};
}

std::optional<Scalar> resolve_json_number(std::string_view text) {
  if (const auto integer = parse_integer(text)) return Scalar{Type::Integer, std::to_string(*integer)};
  return resolve_float(text);
}

Scalar resolve_plain(std::string_view text) {
  if (text.size() <= std::string_view("false").size()) {
    if (is_among(text, {"", "~", "null", "Null", "NULL"})) return {};
    if (is_among(text, {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"})) {
      return {Type::Boolean, "true"};
    }
    if (is_among(text, {"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"})) {
      return {Type::Boolean, "false"};
    }
    if (is_among(text, {".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"})) return real_scalar(k_infinity);
    if (is_among(text, {"-.inf", "-.Inf", "-.INF"})) return real_scalar(-k_infinity);
    if (is_among(text, {".nan", ".NaN", ".NAN"})) return real_scalar(std::numeric_limits<double>::quiet_NaN());
  }
  if (is_digit(text[0]) || text[0] == '-' || text[0] == '+' || text[0] == '.') {
    if (auto number = resolve_number(text)) return std::move(*number);
  }
  return {Type::String, std::string(text)};
}

Result<Scalar> resolve_tagged(std::string_view text, std::string_view tag) {
  constexpr std::string_view k_standard = "tag:yaml.org,2002:";
  const auto name = tag.starts_with(k_standard) ? tag.substr(k_standard.size()) : std::string_view();
  if (!is_among(name, {"null", "bool", "int", "float", "timestamp", "binary"})) {
    return Scalar{Type::String, std::string(text)};
  }
  if (name == "binary") {
    const auto bytes = decode_base64(text);
    if (!bytes) return fail("a !!binary value must be base64");
    return Scalar{Type::String, repaired_by_byte(*bytes)};
  }
  auto scalar = resolve_plain(text);
  const bool is_integer = !scalar.real && (scalar.type == Type::Integer || scalar.type == Type::Real);
  if (name == "float" && !scalar.real && scalar.type == Type::Integer) return real_scalar(std::stod(scalar.text));
  if ((name == "null" && scalar.type == Type::Null) || (name == "bool" && scalar.type == Type::Boolean) ||
      (name == "int" && is_integer) || (name == "float" && scalar.real) ||
      (name == "timestamp" && is_timestamp(text))) {
    return scalar;
  }
  return fail(quote(text) + " cannot be read as !!" + std::string(name));
}

std::optional<std::string> key_text(const Scalar& scalar) {
  if (!scalar.real)
    return scalar.type == Type::Null || scalar.type == Type::Real ? std::nullopt : std::optional(scalar.text);
  if (std::isnan(*scalar.real)) return scalar.text;
  if (std::abs(*scalar.real) > std::numeric_limits<float>::max()) return *scalar.real < 0 ? "-.inf" : ".inf";
  return shortest(static_cast<float>(*scalar.real), -4, 6);
}

}  // namespace podfit

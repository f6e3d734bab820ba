#include "source/usage/cells.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <string>

#include "base/text.hpp"

namespace podfit::cells {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

std::optional<double> to_plain_number(std::string_view text) {
  double number = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
  return fault == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// Whether `mark` parts the digits into thousands, or into the lakhs and crores of Indian spreadsheets.
bool is_grouped(std::string_view text, char mark) {
  const auto groups = split(text, mark);
  if (groups.size() < 2 || groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0') return false;
  const std::size_t size = mark == ',' && groups[1].size() == 2 ? 2 : 3;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    if (!std::ranges::all_of(groups[at], is_digit)) return false;
    if (at > 0 && groups[at].size() != (at + 1 == groups.size() ? 3 : size)) return false;
  }
  return true;
}

/// Reads a date and time from left to right.
class TimeScanner {
 public:
  explicit TimeScanner(std::string_view text) : m_rest(text) {}

  std::optional<Time> scan() {
    const auto year = std::chrono::year(digits(4, 4, 9999));
    expect("-/");
    const auto month = year / digits(1, 2, 12);
    expect("-/");
    const auto date = month / digits(1, 2, 31);
    expect("Tt ");
    double seconds = digits(1, 2, 23) * 3600;
    expect(":");
    seconds += digits(2, 2, 59) * 60;
    if (take(":")) seconds += digits(2, 2, 60) + (take(".,") ? fraction() : 0);
    take(" ");
    const bool has_zone = !m_rest.empty();
    if (has_zone) seconds -= offset();
    if (!m_is_sound || !m_rest.empty() || !date.ok()) return std::nullopt;
    return Time{static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) * 86400 + seconds,
                has_zone};
  }

 private:
  bool take(std::string_view any_of) {
    if (m_rest.empty() || any_of.find(m_rest[0]) == k_nowhere) return false;
    m_rest.remove_prefix(1);
    return true;
  }

  void expect(std::string_view any_of) { m_is_sound = take(any_of) && m_is_sound; }

  int digits(std::size_t fewest, std::size_t most, int largest) {
    int number = 0;
    std::size_t count = 0;
    for (; count < std::min(most, m_rest.size()) && is_digit(m_rest[count]); ++count)
      number = number * 10 + (m_rest[count] - '0');
    m_rest.remove_prefix(count);
    if (count < fewest || number > largest) m_is_sound = false;
    return number;
  }

  double fraction() {
    double sum = digits(1, 1, 9) / 10.0;
    for (double weight = 0.01; !m_rest.empty() && is_digit(m_rest[0]); weight /= 10) sum += digits(1, 1, 9) * weight;
    return sum;
  }

  int offset() {
    if (m_rest == "Z" || m_rest == "z" || m_rest == "UTC") {
      m_rest = {};
      return 0;
    }
    const int sign = m_rest.starts_with('-') ? -1 : 1;
    expect("+-");
    const int hours = digits(2, 2, 23);
    const int minutes = take(":") || !m_rest.empty() ? digits(2, 2, 59) : 0;
    return sign * (hours * 3600 + minutes * 60);
  }

  std::string_view m_rest;
  bool m_is_sound = true;
};

}  // namespace

bool is_missing(std::string_view cell) {
  if (cell.empty()) return true;
  if (is_digit(cell[0])) return false;
  if (cell.starts_with('[') && cell.ends_with(']')) return std::ranges::none_of(cell, is_digit);
  constexpr std::string_view k_words[] = {"n/a", "#n/a", "na", "nan", "null", "none", "-", "–", "—"};
  return std::ranges::count(k_words, lowercase(cell)) > 0;
}

Result<double> to_number(std::string_view cell, char separator) {
  if (const auto number = to_plain_number(cell); number && (separator != ';' || cell.find('.') > 3)) return *number;

  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  for (const std::string_view space : {"\u00A0", "\u202F", "\u2009", "\u2019", "'"})
    for (auto at = text.find(space); at != k_nowhere; at = text.find(space, at)) text.replace(at, space.size(), " ");
  auto point = text.find_last_of(".,");
  if (point != k_nowhere && is_grouped(text, text[point])) {
    if (text.find(text[point]) != point)
      point = k_nowhere;
    else if (text[point] == ',' || separator == ';')
      return fail("may have a decimal mark or a thousands separator; write it with no separator");
  }
  auto whole = text.substr(0, point);
  for (const char mark : {' ', ',', '.'})
    if (is_grouped(whole, mark)) std::erase(whole, mark);
  if (point != k_nowhere) whole += '.' + text.substr(point + 1);
  if (const auto number = to_plain_number(whole)) return *number;
  return fail("is not a number");
}

Result<Time> to_time(std::string_view cell, char separator) {
  // As seconds this is the year 5138, and as milliseconds 1973.
  constexpr double k_first_in_milliseconds = 1e11;
  if (cell.find(':') != k_nowhere) {
    if (const auto time = TimeScanner(cell).scan()) return *time;
  } else if (const auto number = to_number(cell, separator); number && *number >= 0) {
    if (*number < k_first_in_milliseconds) return Time{*number};
    if (*number < k_first_in_milliseconds * 1000) return Time{*number / 1000};
  }
  return fail("is not a time; write Unix seconds, or RFC 3339 as in 2025-03-01T12:00:00Z");
}

}  // namespace podfit::cells

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>

namespace podfit {
namespace {

/// Edit distance in which a swap of neighbours counts once.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j <= b.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return is_among(word, std::span(words.begin(), words.end()));
}

std::string quote(std::string_view text) {
  constexpr std::string_view k_special = "\"\\\a\b\f\n\r\t\v";
  constexpr std::string_view k_escapes = "\"\\abfnrtv";
  std::string out = "\"";
  for (const char c : text) {
    if (const auto at = k_special.find(c); at != std::string_view::npos) {
      out += {'\\', k_escapes[at]};
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
      out += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (const auto& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view k_space = " \t\r\n";
  const auto first = text.find_first_not_of(k_space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(k_space) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return out;
}

std::string replace_all(std::string_view text, std::string_view part, std::string_view replacement) {
  std::string out;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
    out.append(text.substr(0, at)).append(replacement);
    text.remove_prefix(at + part.size());
  }
  return out.append(text);
}

std::string without_figures(std::string_view text) {
  std::vector<std::string> words;
  for (const auto word : split(text, ' ')) {
    if (word.find_first_of("0123456789") != 0) words.emplace_back(word);
  }
  return join(words, " ");
}

std::string truncated(std::string_view text, std::size_t most_bytes) {
  constexpr std::string_view k_ellipsis = "…";
  if (text.size() <= most_bytes) return std::string(text);
  auto end = most_bytes - std::min(most_bytes, k_ellipsis.size());
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return std::string(text.substr(0, end)).append(k_ellipsis);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string abridged(std::span<const std::string> names, std::size_t shown) {
  if (names.size() > shown) return fmt::format("{} and {} more", join(names.first(shown), ", "), names.size() - shown);
  if (names.size() < 2) return join(names, "");
  return join(names.first(names.size() - 1), ", ") + " and " + names.back();
}

std::string one_line(std::string text) {
  std::ranges::replace_if(text, [](char each) { return each == '\n' || each == '\r'; }, ' ');
  return text;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr std::size_t k_most_slips = 4;
  const auto folded = lowercase(word);
  std::optional<std::string_view> best;
  std::size_t bound = std::clamp<std::size_t>(word.size() / 3, 1, k_most_slips) + 1;
  for (const auto candidate : candidates) {
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) >= bound) continue;
    const auto slips = distance(folded, lowercase(candidate));
    if (slips < bound && slips < word.size()) {
      best = candidate;
      bound = slips;
    }
  }
  return best;
}

std::optional<std::int64_t> parse_time(std::string_view text) {
  constexpr std::string_view k_shape = "0000-00-00T00:00:00";
  const auto fits = [](char c, char shape) { return shape == '0' ? c >= '0' && c <= '9' : c == shape; };
  if (!std::ranges::equal(text.substr(0, k_shape.size()), k_shape, fits) || !text.ends_with('Z')) return std::nullopt;
  const auto field = [&](std::size_t at, std::size_t size) {
    return static_cast<int>(parse_integer(text.substr(at, size)).value_or(0));
  };
  const auto date = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  if (!date.ok() || field(11, 2) > 23 || field(14, 2) > 59 || field(17, 2) > 59) return std::nullopt;
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  return ((days * 24 + field(11, 2)) * 60 + field(14, 2)) * 60 + field(17, 2);
}

}  // namespace podfit

#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace podfit {

/// What a search in a text gives when it finds nothing.
inline constexpr auto k_nowhere = std::string_view::npos;

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != k_nowhere; }
bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts);
bool is_among(std::string_view word, std::span<const std::string_view> words);
bool is_among(std::string_view word, std::initializer_list<std::string_view> words);

/// In double quotes, escaped as Go's `%q` does it. Kubernetes' messages quote names this way.
std::string quote(std::string_view text);

std::string join(std::span<const std::string> parts, std::string_view separator);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);
std::string replace_all(std::string_view text, std::string_view part, std::string_view replacement);
/// Without the words that start with a digit, so that it can name a finding whose amounts change.
std::string without_figures(std::string_view text);
/// If it is too long, it is cut between two characters and ends in an ellipsis, which counts too.
std::string truncated(std::string_view text, std::size_t most_bytes);

/// With a space for each line break.
std::string one_line(std::string text);

/// "1 pod", "2 pods".
std::string counted(std::int64_t count, std::string_view noun);

/// "a", "a and b", "a, b and 3 more": at most `shown` names.
std::string abridged(std::span<const std::string> names, std::size_t shown = 3);

/// The whole of `text` as a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The candidate that `word` most likely is a slip for, if any is close. The first wins a tie.
std::optional<std::string_view> nearest(std::string_view word, std::span<const std::string_view> candidates);

/// An RFC 3339 time in UTC, as the API writes it, in seconds since 1970.
std::optional<std::int64_t> parse_time(std::string_view text);

}  // namespace podfit

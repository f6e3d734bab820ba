#include "model/policy_secrets.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

/// How a JSON patch, which is one string, names a place whose values are withheld.
constexpr std::string_view k_secret_places[] = {"/annotations", "/args",   "/command",   "/data", "/env",
                                                "annotations:", "args:",   "command:",   "env:",  "\"args\"",
                                                "\"command\"",  "\"env\"", "/stringData"};

/// Whether `before` ends with one of these keys, quoted or not, and a colon.
bool ends_with_key(std::string_view before, std::initializer_list<std::string_view> keys) {
  const auto strip = [&](std::string_view letters) { before = before.substr(0, before.find_last_not_of(letters) + 1); };
  strip(" \t\r\n");
  if (!before.ends_with(':')) return false;
  strip(": \"'");
  return std::ranges::any_of(keys, [&](std::string_view key) { return before.ends_with(key); });
}

std::size_t end_of_literal(std::string_view text, std::size_t opening) {
  auto at = opening + 1;
  while (at < text.size() && text[at] != text[opening]) at += text[at] == '\\' ? 2U : 1U;
  return std::min(at, text.size());
}

/// The end of the path whose key is at `key`, with the letter that closes it. Nowhere if no path follows the key.
std::size_t end_of_path(std::string_view patch, std::size_t key) {
  constexpr std::size_t k_longest_variable = 200;
  auto at = patch.find_first_not_of("\"': ", key + std::string_view("path").size());
  if (at == k_nowhere || !patch.substr(at).starts_with("/spec/")) return k_nowhere;
  while (at < patch.size() && std::string_view(" \"',}\r\n").find(patch[at]) == k_nowhere) {
    const auto closing =
        patch.substr(at).starts_with("{{") ? patch.substr(0, at + k_longest_variable).find("}}", at) : k_nowhere;
    at = closing == k_nowhere ? at + 1 : closing + 2;
  }
  return std::min(at + 1, patch.size());
}

}  // namespace

std::vector<std::string_view> secret_stretches(std::string_view patch) {
  const auto mentions = [&](std::string_view word) { return patch.find(word) != k_nowhere; };
  std::vector<std::string_view> found;
  if (!holds_digest(patch) && std::ranges::none_of(k_secret_places, mentions)) return found;
  std::size_t done = 0;
  for (auto key = patch.find("path"); key != k_nowhere; key = patch.find("path", std::max(key + 1, done))) {
    const auto end = end_of_path(patch, key);
    if (end == k_nowhere) continue;
    if (key > done) found.push_back(patch.substr(done, key - done));
    done = end;
  }
  if (done < patch.size()) found.push_back(patch.substr(done));
  return found;
}

std::vector<std::string_view> secret_literals(std::string_view expression) {
  const auto mentions = [&](std::string_view word) { return expression.find(word) != k_nowhere; };
  const auto patches =
      std::ranges::any_of(std::array{"/annotations", "/args", "/command", "/data", "/stringData"}, mentions);
  std::vector<std::string_view> found;
  std::vector<bool> is_secret = {false};  // For each open bracket.
  const auto is_value = [&](std::string_view before) {
    return is_secret.back() || ends_with_key(before, {"annotations", "args", "command", "stringData", " data"});
  };
  const bool has_values = patches || mentions("env");
  for (std::size_t at = 0; at < expression.size(); ++at) {
    const auto letter = expression[at];
    const auto before = expression.substr(0, at);
    if (letter == '[' || letter == '{') {
      // A constructor's name stands between its key and its brace.
      const auto key = before.substr(0, before.find_last_of(":,[]{}()") + 1);
      is_secret.push_back(is_value(key) || (patches && ends_with_key(key, {"value"})));
    } else if ((letter == ']' || letter == '}') && is_secret.size() > 1) {
      is_secret.pop_back();
    } else if (letter == '"' || letter == '\'') {
      const auto end = end_of_literal(expression, at);
      const bool is_key = expression.substr(std::min(end + 1, expression.size())).starts_with(':');
      if (!is_key && end > at + 1 && (is_value(before) || (has_values && ends_with_key(before, {"value"}))))
        found.push_back(expression.substr(at + 1, end - at - 1));
      at = end;
    }
  }
  return found;
}

}  // namespace podfit

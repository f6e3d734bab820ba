#include "model/vllm.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "model/withheld.hpp"

namespace podfit::gpu {
namespace {

constexpr double k_default_vllm_share = 0.9;

/// With the container's own values for `$(NAME)`, `${NAME}` and `$NAME`.
std::string with_variables(std::string_view text, const Value& container) {
  std::string result;
  for (auto start = text.find('$'); start != k_nowhere; start = text.find('$')) {
    result += text.substr(0, start);
    text.remove_prefix(start + 1);
    const std::size_t bracket = text.starts_with('(') || text.starts_with('{') ? 1 : 0;
    const auto end =
        std::min(text.size(),
                 text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_", bracket));
    Value value;
    for (const auto& variable : container["env"].items()) {
      if (variable["name"].text() == text.substr(bracket, end - bracket)) value = variable["value"];
    }
    const bool is_closed = bracket == 0 || text.substr(end).starts_with(text.front() == '(' ? ')' : '}');
    result += value && is_closed ? value.text() : "$";
    if (value && is_closed) text.remove_prefix(end + bracket);
  }
  return result += text;
}

/// The words of its command and arguments, those of a script too. `--a_b=c` gives `--a-b` and `c`.
std::vector<std::string> command_words(const Value& container) {
  std::string text;
  for (const auto* field : {"command", "args"}) {
    for (const auto& item : container[field].items()) text += with_variables(item.text(), container) + '\n';
  }
  std::vector<std::string> words;
  for (const auto whole : split(text, '\n')) {
    std::string line(trim(whole).starts_with('#') ? "" : whole);
    std::ranges::replace_if(
        line, [](char each) { return std::string_view("\t\r\"'\\;=").find(each) != k_nowhere; }, ' ');
    std::ranges::replace(line, '_', '-');
    for (const auto word : split(line, ' ')) {
      if (!word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

bool starts_vllm(const Value& container, std::span<const std::string> words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view next = i + 1 < words.size() ? words[i + 1] : std::string_view();
    if (words[i].starts_with("vllm.entrypoints.") || (words[i] == "--backend" && next == "vllm") ||
        ((words[i] == "vllm" || words[i].ends_with("/vllm")) && next == "serve"))
      return true;
  }
  // With a command of its own, the image may run anything.
  return container["command"].empty() && lowercase(container["image"].text()).find("vllm") != k_nowhere;
}

}  // namespace

std::optional<double> parse_card_fraction(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc() && end == text.data() + text.size();
  return is_whole && number > 0 && number <= 1 ? std::optional(number) : std::nullopt;
}

std::optional<double> vllm_share_of(const Value& container) {
  const auto words = command_words(container);
  std::optional<std::string_view> written;
  bool may_be_elsewhere = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto& word = words[i];
    // It sizes the cache, and the share is then ignored.
    if (word == "--kv-cache-memory-bytes") return std::nullopt;
    if (word == "--gpu-memory-utilization") written = i + 1 < words.size() ? words[i + 1] : std::string_view();
    const bool is_a_value = i > 0 && (words[i - 1].starts_with("--") || words[i - 1] == "serve");
    may_be_elsewhere |= word == "--config" || holds_digest(word) || (word.starts_with('$') && !is_a_value);
  }
  if (written) return parse_card_fraction(*written);
  if (may_be_elsewhere || !starts_vllm(container, words)) return std::nullopt;
  return k_default_vllm_share;
}

}  // namespace podfit::gpu

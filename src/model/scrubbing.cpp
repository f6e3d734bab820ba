#include <algorithm>

#include "base/text.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

/// Just past the first `mark` at or after `from`.
std::size_t after(std::string_view text, std::string_view mark, std::size_t from = 0) {
  const auto at = text.find(mark, from);
  return at == k_nowhere ? k_nowhere : at + mark.size();
}

void mask(std::string& text, std::size_t begin, std::size_t end) {
  if (begin < std::min(end, text.size())) text.replace(begin, end - begin, k_mask);
}

/// The closing quote of a Go string whose content starts at `begin`.
std::size_t closing_quote(std::string_view text, std::size_t begin) {
  while (begin < text.size() && text[begin] != '"') begin += text[begin] == '\\' ? 2 : 1;
  return std::min(begin, text.size());
}

/// `spec.containers[0].env[0].value: Invalid value: "..."`. A quantity is no secret, and is what explains the refusal.
void scrub_field_errors(std::string& text) {
  for (const std::string_view mark : {"Invalid value: ", "Unsupported value: ", "Duplicate value: "}) {
    for (auto at = after(text, mark); at < text.size(); at = after(text, mark, at)) {
      const auto head = std::string_view(text).substr(0, at - std::min(at, mark.size() + 1));
      const auto field = head.substr(head.rfind(' ') + 1);
      if (text[at] == '"') {
        const bool is_quantity = field.find(".resources.") != k_nowhere;
        if (!is_quantity) mask(text, at + 1, closing_quote(text, at + 1));
      } else if (text.find_first_not_of("-0123456789", at) == at) {
        mask(text, at, k_nowhere);
      }
    }
  }
  // The refusal of a pod's update ends in a diff of its spec.
  mask(text, after(text, "pod updates may not change fields other than "), k_nowhere);
}

/// The runtime names the program that it could not start, and the API server the URL of a webhook.
void scrub_programs(std::string& text) {
  for (const std::string_view mark : {"exec: \"", "Post \""}) {
    for (auto at = after(text, mark); at != k_nowhere; at = after(text, mark, at))
      mask(text, at, closing_quote(text, at));
  }
  mask(text, after(text, "exec: \\\""), k_nowhere);
  for (const std::string_view mark : {"\": stat ", ": exec "}) {
    if (const auto at = after(text, mark); at != k_nowhere && text.compare(at, 7, "failed:") != 0) {
      const auto cause = text.rfind(": ", text.ends_with(": unknown") ? text.size() - 10 : k_nowhere);
      mask(text, at, cause != k_nowhere && cause > at ? cause : k_nowhere);
    }
  }
  mask(text, after(text, "lifecycle hook "), k_nowhere);
  if (const auto at = after(text, "Mounting arguments: "); at != k_nowhere) mask(text, at, text.find('\n', at));
}

/// What follows is the probe's own output, unless it is the kubelet's word on a connection.
void scrub_probe_output(std::string& text) {
  for (const std::string_view mark : {"probe failed: ", "probe errored", "probe warning: "}) {
    const auto at = after(text, mark);
    if (at == k_nowhere) continue;
    const auto rest = std::string_view(text).substr(at);
    const auto line_end = std::min(text.find('\n', at), text.size());
    if (rest.starts_with("HTTP probe failed with statuscode: ") || rest.starts_with("dial tcp ") ||
        rest.starts_with("Get \"http")) {
      text.resize(line_end);
    } else if (mark.ends_with(' ')) {
      mask(text, at, k_nowhere);
    } else {
      text.replace(at, k_nowhere, std::string(": ").append(k_mask));
    }
  }
}

std::size_t denial_start(std::string_view message) {
  return std::min(after(message, "denied the request: "), after(message, "denied request: "));
}

}  // namespace

bool is_denial(std::string_view message) { return denial_start(message) != k_nowhere; }

std::string without_values(std::string_view denial, std::vector<Value> values) {
  // Shorter values, such as `true` and `-c`, are parts of too many words.
  constexpr std::size_t k_shortest = 6;
  std::string text(denial);
  const auto start = denial_start(text);
  std::ranges::sort(values, std::greater(), [](const Value& value) { return value.text().size(); });
  for (const auto& value : values) {
    const auto secret = value.text();
    if (secret.size() < k_shortest) break;
    for (auto at = text.find(secret, start); at != k_nowhere; at = text.find(secret, at + k_mask.size()))
      mask(text, at, at + secret.size());
  }
  return text;
}

std::string scrubbed(std::string_view message, const Value& subject) {
  std::string text(message);
  scrub_probe_output(text);
  scrub_field_errors(text);
  scrub_programs(text);
  if (is_denial(text) && subject) return without_values(text, secret_values(subject));
  mask(text, denial_start(text), k_nowhere);
  return text;
}

}  // namespace podfit

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "document/kubectl_notice.hpp"
#include "source/prometheus/answer.hpp"
#include "source/usage/formats.hpp"
#include "usage/metrics.hpp"

namespace podfit {
namespace {

/// Of the object or list that the text starts with; nothing if it is never closed.
std::optional<std::size_t> json_value_size(std::string_view text) {
  std::size_t depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      if (character == '\\') ++at;
    } else if (character == '{' || character == '[') {
      ++depth;
    } else if ((character == '}' || character == ']') && --depth == 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

/// An answer may have come through `kubectl get --raw`.
std::string_view from_next_answer(std::string_view text) { return trim(after_kubectl_notices(trim(text))); }

Result<> add_saved_answer(std::string_view json, UsageReading& reading, std::set<std::string>& unknown) {
  auto answer = prometheus::parse_answer(json);
  if (!answer) return fail(answer.error());
  if (!answer->error.empty()) return fail("Prometheus answered with an error: " + answer->error);
  for (auto& warning : answer->warnings) reading.observations.warnings.push_back(std::move(warning));
  for (auto& series : answer->series) {
    const auto name = series.label("__name__");
    if (name.empty())
      return fail(
          "a series has no __name__, so its meaning and unit are unknown. A function drops the name; put it back, as "
          R"(in label_replace(max_over_time(DCGM_FI_DEV_FB_USED[5m]), "__name__", "DCGM_FI_DEV_FB_USED", "", ""))");
    if (usage::find_metric(name) == nullptr)
      unknown.emplace(name);
    else if (!series.samples.empty())
      reading.dataset.push_back(std::move(series));
  }
  return {};
}

}  // namespace

bool is_saved_answers(std::string_view text) {
  const auto json = from_next_answer(text);
  return json.starts_with('{') || json.starts_with('[');
}

Result<UsageReading> read_saved_answers(const std::string& name, std::string_view text) {
  UsageReading reading;
  std::set<std::string> unknown;
  for (auto rest = from_next_answer(text); !rest.empty();) {
    const auto fault = [&](std::string_view cause) {
      return fail(fmt::format("{}:{}: {}", name, std::count(text.begin(), rest.begin(), '\n') + 1, cause));
    };
    if (!is_saved_answers(rest)) return fault("there is text after the JSON");
    const auto size = json_value_size(rest);
    if (!size) return fault("this JSON is never closed; the file seems to be cut off");
    if (const auto added = add_saved_answer(rest.substr(0, *size), reading, unknown); !added)
      return fault(added.error().message);
    rest = from_next_answer(rest.substr(*size));
  }
  if (unknown.empty()) return reading;
  const auto note =
      fmt::format("{}: podfit does not read {}", name, abridged(std::vector(unknown.begin(), unknown.end())));
  if (reading.dataset.empty()) return fail(note + "; save DCGM_FI_DEV_FB_USED or hami_vgpu_memory_used_bytes");
  reading.observations.warnings.push_back(note);
  return reading;
}

}  // namespace podfit

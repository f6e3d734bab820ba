#include "source/prometheus/answer.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>
#include <new>

#include "base/text.hpp"
#include "document/limits.hpp"
#include "usage/merging.hpp"

namespace podfit::prometheus {
namespace {

using simdjson::dom::element;

std::string text_of(element parent, std::string_view key) {
  std::string_view text;
  return parent[key].get(text) == simdjson::SUCCESS ? std::string(text) : std::string();
}

std::optional<element> member_of(element parent, std::string_view key) {
  element member;
  return parent[key].get(member) == simdjson::SUCCESS ? std::optional(member) : std::nullopt;
}

/// None if it is no list.
std::vector<element> items_of(const std::optional<element>& list) {
  std::vector<element> items;
  if (simdjson::dom::array array; list && list->get(array) == simdjson::SUCCESS)
    for (const auto item : array) items.push_back(item);
  return items;
}

Result<> add_sample(element pair, usage::Series& samples) {
  usage::Sample sample;
  element value;
  std::string_view text;
  bool is_sound = pair.at(0).get(sample.time) == simdjson::SUCCESS && pair.at(1).get(value) == simdjson::SUCCESS;
  if (is_sound && value.get(text) == simdjson::SUCCESS) {
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), sample.value);
    is_sound = fault == std::errc() && end == text.end();
  } else if (is_sound) {
    is_sound = value.get(sample.value) == simdjson::SUCCESS;
  }
  constexpr double k_last_time = 1e11;
  if (!is_sound || sample.time < 0 || sample.time > k_last_time)
    return fail(fmt::format("the sample {} is not [seconds, \"number\"]", simdjson::minify(pair).substr(0, 60)));
  if (std::isfinite(sample.value)) samples.push_back(sample);
  return {};
}

Result<> add_labels(element labels, usage::LabelledSeries& series) {
  simdjson::dom::object members;
  if (labels.get(members) != simdjson::SUCCESS) return fail("a series' metric is not a set of labels");
  for (const auto [name, value] : members) {
    std::string_view text;
    if (value.get(text) != simdjson::SUCCESS) return fail(fmt::format("the label {} is not a string", quote(name)));
    series.labels[std::string(name)] = text;
  }
  return {};
}

Result<> add_series(element entry, element labels, Answer& answer) {
  auto& series = answer.series.emplace_back();
  if (auto added = add_labels(labels, series); !added) return added;
  const auto values = member_of(entry, "values");
  if (values && !values->is_array()) return fail("a series' values are not a list");
  auto pairs = items_of(values);
  if (const auto pair = member_of(entry, "value")) pairs.push_back(*pair);
  series.samples.reserve(pairs.size());
  for (const auto pair : pairs)
    if (auto added = add_sample(pair, series.samples); !added) return added;
  usage::put_in_order(series.samples);
  return {};
}

void add_rules(element groups, Answer& answer) {
  for (const auto group : items_of(groups))
    for (const auto rule : items_of(member_of(group, "rules")))
      answer.rules.push_back({text_of(group, "name"), text_of(rule, "name"), text_of(rule, "type"),
                              text_of(rule, "query"), text_of(rule, "health"), text_of(rule, "lastError")});
}

Result<> add_part(element part, Answer& answer);

Result<> add_whole(element whole, Answer& answer) {
  for (const auto* const key : {"warnings", "infos"})
    for (const auto item : items_of(member_of(whole, key)))
      if (std::string_view text; item.get(text) == simdjson::SUCCESS) answer.warnings.emplace_back(text);
  if (text_of(whole, "status") == "error") {
    const auto type = text_of(whole, "errorType");
    answer.error = fmt::format("{}: {}", type.empty() ? "error" : type, text_of(whole, "error"));
    return {};
  }
  const auto data = member_of(whole, "data");
  if (!data || data->is_null()) return {};
  if (!data->is_array()) return add_part(*data, answer);
  for (const auto item : items_of(data)) {
    if (std::string_view text; item.get(text) == simdjson::SUCCESS)
      answer.values.emplace_back(text);
    else if (auto added = add_labels(item, answer.series.emplace_back()); !added)
      return added;
  }
  return {};
}

Result<> add_part(element part, Answer& answer) {
  if (part.is_null()) return {};
  if (part.is_array()) {
    for (const auto item : items_of(part))
      if (auto added = add_part(item, answer); !added) return added;
    return {};
  }
  if (const auto status = text_of(part, "status"); status == "success" || status == "error")
    return add_whole(part, answer);
  if (const auto labels = member_of(part, "metric")) return add_series(part, *labels, answer);
  if (const auto result = member_of(part, "result")) {
    const auto type = text_of(part, "resultType");
    if (type == "scalar") return add_sample(*result, answer.series.emplace_back().samples);
    return add_part(*result, answer);
  }
  const auto groups = member_of(part, "groups");
  if (!groups) return fail("this JSON is not an answer of the Prometheus API");
  add_rules(*groups, answer);
  return {};
}

}  // namespace

Result<Answer> parse_answer(std::string_view json) {
  simdjson::dom::parser parser;
  element root;
  auto fault = parser.allocate(json.size(), k_most_depth);
  if (fault == simdjson::SUCCESS) fault = parser.parse(json.data(), json.size()).get(root);
  if (fault == simdjson::MEMALLOC) throw std::bad_alloc();
  if (fault == simdjson::DEPTH_ERROR) return fail(past_nesting_limit());
  if (fault != simdjson::SUCCESS)
    return fail(fmt::format("this is not valid JSON: {}", simdjson::error_message(fault)));
  Answer answer;
  if (const auto added = add_part(root, answer); !added) return fail(added.error());
  return answer;
}

}  // namespace podfit::prometheus

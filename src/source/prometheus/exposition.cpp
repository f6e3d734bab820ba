#include "source/prometheus/exposition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace podfit::prometheus {
namespace {

/// `name{label="value",...} number [time]`.
class ExpositionLine {
 public:
  explicit ExpositionLine(std::string_view line) : m_rest(line) {}

  Result<usage::LabelledSeries> read() {
    usage::LabelledSeries series;
    series.labels["__name__"] = take_until("{ \t");
    if (take('{')) {
      while (!take('}')) {
        const std::string name(take_until("= \t"));
        if (!take('=') || !take('"')) return fail("a label has no quoted value");
        auto value = take_quoted();
        if (!value) return fail("a quote is never closed");
        series.labels.emplace(name, std::move(*value));
        take(',');
      }
    }
    take('+');
    const auto written = take_until(" \t");
    double value = 0;
    const auto [end, fault] = std::from_chars(written.begin(), written.end(), value);
    if (fault != std::errc() || end != written.end()) return fail("the value is not a number");
    if (std::isfinite(value)) series.samples.push_back({0, value});
    return series;
  }

 private:
  bool take(char character) {
    m_rest = trim(m_rest);
    if (!m_rest.starts_with(character)) return false;
    m_rest.remove_prefix(1);
    return true;
  }

  std::string_view take_until(std::string_view any_of) {
    const auto word = m_rest.substr(0, m_rest.find_first_of(any_of));
    m_rest.remove_prefix(word.size());
    return word;
  }

  std::optional<std::string> take_quoted() {
    std::string value;
    while (true) {
      value += take_until("\"\\");
      if (take('"')) return value;
      if (m_rest.size() < 2) return std::nullopt;
      value += m_rest[1] == 'n' ? '\n' : m_rest[1];
      m_rest.remove_prefix(2);
    }
  }

  std::string_view m_rest;
};

}  // namespace

Result<usage::Dataset> read_exposition(std::string_view text, std::string_view prefix) {
  usage::Dataset dataset;
  std::size_t number = 0;
  for (const auto written : split(text, '\n')) {
    ++number;
    const auto line = trim(written);
    if (line.empty() || line.starts_with('#') || !line.starts_with(prefix)) continue;
    auto series = ExpositionLine(line).read();
    if (!series) return fail(fmt::format("line {}: {}", number, series.error().message));
    if (!series->samples.empty()) dataset.push_back(std::move(*series));
  }
  return dataset;
}

}  // namespace podfit::prometheus

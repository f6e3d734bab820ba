#include "document/yaml.hpp"

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "document/json_reader.hpp"
#include "document/text_window.hpp"
#include "document/yaml_reader.hpp"

namespace podfit {
namespace {

Result<std::vector<Value>> parse_yaml_from(const SourceFile& file, std::size_t begin, std::vector<Finding>& dropped) {
  // apimachinery's LineReader loses a last line that has no ending and exactly fills its buffer.
  constexpr std::size_t k_line_buffer = 4096;
  const auto text = file.text();
  const auto last_line = std::max(begin, text.rfind('\n') + 1);
  if (last_line == text.size() || (text.size() - last_line) % k_line_buffer != 0) {
    return read_yaml(file, begin, text.size(), dropped);
  }
  auto documents = read_yaml(file, begin, last_line, dropped);
  const Span line{&file, static_cast<std::uint32_t>(last_line), static_cast<std::uint32_t>(text.size())};
  dropped.push_back({.rule = "content-dropped",
                     .severity = Severity::Warning,
                     .message = "kubectl ignores a last line that has no line ending and a multiple of 4,096 bytes",
                     .labels = {{line, "this is never applied"}},
                     .help = "end the file with a newline"});
  return documents;
}

}  // namespace

Result<std::vector<Value>> parse_yaml(const SourceFile& file, std::vector<Finding>& dropped) {
  return parse_yaml_from(file, 0, dropped);
}

// Follows apimachinery's YAMLOrJSONDecoder (1.34), which turns to YAML only until it has read a second JSON value.
Result<std::vector<Value>> parse_yaml_or_json(const SourceFile& file, std::vector<Finding>& dropped) {
  const auto text = file.text();
  if (!trim(text).starts_with('{')) return parse_yaml(file, dropped);
  std::vector<Value> documents;
  std::size_t values = 0;
  for (std::size_t offset = 0, count = 0; text.find_first_not_of(k_json_space, offset) != std::string_view::npos;
       ++count) {
    auto value = read_json(file, offset, dropped, values);
    if (value) {
      if (*value) documents.push_back(std::move(*value));
      continue;
    }
    const auto& error = value.error();
    const auto json_failure = fail(to_string(file.name(), file.position(error.offset)) + ": " + error.cause);
    if (count > 1 || !error.is_syntax) return json_failure;
    const bool was_meant_as_json = opens_json_object(text.substr(offset));
    if (count == 1) offset = text.find_first_not_of(" \t\r", offset);
    auto rest = parse_yaml_from(file, text[offset] == '\n' ? offset + 1 : offset, dropped);
    if (!rest) return was_meant_as_json ? json_failure : fail(rest.error());
    std::ranges::move(*rest, std::back_inserter(documents));
    break;
  }
  return documents;
}

}  // namespace podfit

#pragma once

#include <deque>
#include <stdexcept>
#include <string>

#include "document/yaml.hpp"

namespace podfit {

/// The first document of `text`, with spans that stay valid until the tests end.
inline Value yaml_value(std::string text) {
  static std::deque<SourceFile> files;
  std::vector<Finding> dropped;
  auto documents = parse_yaml(files.emplace_back("test.yaml", std::move(text)), dropped);
  if (!documents) throw std::invalid_argument(documents.error().message);
  return documents->at(0);
}

/// The text that `value` was read from, or that of the value that it was derived from.
inline std::string written(const Value& value) {
  const auto span = value.span();
  return span ? std::string(span.file->text().substr(span.begin, span.end - span.begin)) : "";
}

}  // namespace podfit

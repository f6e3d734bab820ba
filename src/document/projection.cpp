#include "document/projection.hpp"

namespace podfit {
namespace {

/// Reads up to the closing brace, and past it.
std::vector<Projection> parse_fields(std::string_view& text) {
  std::vector<Projection> fields;
  while (!text.empty()) {
    const auto key = text.substr(0, text.find_first_of(" \t\r\n{}"));
    if (!key.empty()) fields.push_back({std::string(key)});
    const auto separator = text.substr(key.size(), 1);
    text.remove_prefix(key.size() + separator.size());
    if (separator == "}") break;
    if (separator == "{" && !fields.empty()) fields.back().fields = parse_fields(text);
  }
  return fields;
}

}  // namespace

Projection Projection::parse(std::string_view text) { return {.fields = parse_fields(text)}; }

}  // namespace podfit

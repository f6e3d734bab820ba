#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

inline constexpr std::string_view k_json_space = " \t\r\n";

struct JsonError {
  std::size_t offset = 0;
  std::string cause;
  bool is_syntax = true;  ///< False for well-formed JSON that cannot be held.
};

using JsonResult = tl::expected<Value, JsonError>;

/// The whole of `text` as one value with no spans.
JsonResult read_json(std::string_view text);

/// The next value of a file, with spans. On success `offset` moves past it, and repeated keys are added to `dropped`.
/// `values` counts those of the file so far, for the value limit.
JsonResult read_json(const SourceFile& file, std::size_t& offset, std::vector<Finding>& dropped, std::size_t& values);

/// Whether `text` opens an object in JSON's way rather than in YAML's flow style.
bool opens_json_object(std::string_view text);

}  // namespace podfit

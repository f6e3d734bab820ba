#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/span.hpp"
#include "source/object_stream.hpp"

namespace podfit {

/// Holds one object of a file after another, in memory that it reuses. Only its implementation includes simdjson.
class ParsedObject : public StreamedObject {
 public:
  static std::unique_ptr<ParsedObject> create(std::string file_name);

  /// Replaces what it holds by the JSON value that begins at `start`.
  virtual Result<> parse(std::string_view json, Position start) = 0;
  /// Of the text that it was parsed from.
  virtual std::size_t size() const = 0;
  /// Whether it is an object with a string `apiVersion` and `kind`, and no list of `items`.
  virtual bool is_complete() const = 0;
};

}  // namespace podfit

#pragma once

#include <string_view>

#include "base/result.hpp"
#include "base/span.hpp"
#include "document/value.hpp"

namespace podfit {

/// Receives a text's documents as they are read. One that has `items` is a list, and is never held whole.
/// The JSON that it is given is not checked yet. The first error ends the reading.
class ListVisitor {
 public:
  virtual ~ListVisitor() = default;

  /// A document that is not a list.
  virtual Result<> document(std::string_view json, Position start) = 0;
  /// `head` has the members that are written above `items`.
  virtual void begin_items(const Value& head) = 0;
  virtual Result<> item(std::string_view json, Position start) = 0;
  /// `list` has all but the items that were visited.
  virtual Result<> end_list(const Value& list, Position start) = 0;
};

}  // namespace podfit

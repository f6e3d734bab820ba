#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podfit {

/// A choice of fields, written as `metadata{name labels} spec{containers{resources}}`.
/// A field with no braces is kept whole. Braces after an array apply to each of its items.
struct Projection {
  std::string key = {};
  std::vector<Projection> fields = {};

  static Projection parse(std::string_view text);
};

}  // namespace podfit

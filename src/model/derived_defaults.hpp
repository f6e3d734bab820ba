#pragma once

#include <span>
#include <string_view>

#include "document/value.hpp"

namespace podfit::schema {

/// The defaults of one struct that depend on its other fields, and so are no constants of the schema's table.
struct DerivedDefaults {
  std::string_view struct_name;
  /// Gets a value whose members have their defaults, and returns the same node if it has nothing to add.
  Value (*fill)(Value);
};

std::span<const DerivedDefaults> derived_defaults();

}  // namespace podfit::schema

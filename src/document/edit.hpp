#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "document/value.hpp"

namespace podfit {

/// Keys and indexes, from an object down to one of its values.
using Path = std::vector<std::variant<std::string, std::size_t>>;

/// `spec.containers[0].name`.
std::string to_string(const Path& path);
/// `path` and then `more`.
Path operator/(Path path, const Path& more);
const Value& value_at(const Value& root, const Path& path);

/// One change to an object, as data.
struct Edit {
  enum class Kind {
    Set,     ///< Replaces the value, or adds the member, and any missing mappings above it.
    Remove,  ///< Takes the member or item out. It does nothing if there is none.
    Append,  ///< Adds an item to the list, which is made if it is missing.
    Rename,  ///< Gives the member the key that is `value`'s text. Its place and its own value stay.
  };

  Kind kind = Kind::Set;
  Path path;
  Value value = {};

  bool operator==(const Edit&) const = default;
};

/// Each edit's path is read in the tree as the edits before it have left it.
Value apply_edits(Value root, std::span<const Edit> edits);

}  // namespace podfit

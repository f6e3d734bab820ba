#pragma once

#include <string_view>
#include <vector>

#include "document/written_document.hpp"

namespace podfit {

/// What becomes of one entry of a collection. With no `node` it is new, and with no `value` it is removed.
struct Fate {
  const Layout* node = nullptr;
  const Value* value = nullptr;
  std::string_view key = {};
};

/// Pairs the entries of `node` with those of `wanted`, a collection of the same type, in the order to write them in.
/// A value that still has an entry's span is that entry, whatever its key or index now is. Entries that hold no value
/// of their own, such as `<<`, stay, and the members that `<<` brings get no entry.
std::vector<Fate> align(const WrittenDocument& document, const Layout& node, const Value& wanted);

}  // namespace podfit

#pragma once

#include <string_view>

#include "document/value.hpp"

namespace podfit {

/// A toleration of every taint with this key and effect.
Value exists_toleration(std::string_view key, std::string_view effect);

/// `tolerations` with `added` in the place of one that differs from it only in its seconds, or else at the end.
Value with_toleration(const Value& tolerations, const Value& added);

/// Whether `wide` tolerates all that `narrow` does, as admission judges it.
bool covers(const Value& wide, const Value& narrow);

/// `tolerations` and `more`, without those that another of them covers.
Value merge_tolerations(const Value& tolerations, const std::vector<Value>& more);

}  // namespace podfit

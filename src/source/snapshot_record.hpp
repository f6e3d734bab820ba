#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "document/value.hpp"
#include "model/coverage.hpp"

namespace podfit {

/// The first item of a snapshot: how the objects below it were read.
struct SnapshotRecord {
  Coverage coverage;
  std::string salt;
  Coverage::Names covered;  ///< The qualified kinds that were read, in all namespaces unless they are also forbidden.

  /// Whether an object is one, of any version.
  static bool has_type(std::string_view api_version, std::string_view kind);
  /// The error names no place.
  static Result<SnapshotRecord> decode(const Value& object);
  Value encode() const;
};

/// `2026-01-31T09:30:00Z`.
std::string format_time(std::int64_t seconds);
std::int64_t seconds_now();

}  // namespace podfit

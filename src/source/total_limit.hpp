#pragma once

#include <cstddef>
#include <span>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// Bounds the files that are held together, each of which is within its own limits.
class TotalLimit {
 public:
  /// Fails at the file that passes the limit, and at each one after it.
  Result<> add(const SourceFile& file, std::span<const Value> documents);

 private:
  void count(const Value& value);

  std::size_t m_bytes = 0;
  std::size_t m_values = 0;
};

}  // namespace podfit

#pragma once

#include <array>
#include <map>
#include <string>

#include "analysis/check.hpp"
#include "base/result.hpp"

namespace podfit {

/// Findings that a team has accepted for now. Each is known by its rule, severity, object and target, and never by a
/// line.
class Baseline {
 public:
  Baseline() = default;
  explicit Baseline(const CheckResult& result);
  static Result<Baseline> decode(const Value& written);
  /// Sorted, so that the file changes only when the findings do.
  Value encode() const;

  /// Takes the accepted findings out. One more of the same than was accepted is new, and stays.
  void subtract_from(CheckResult& result) const;

  /// The severity comes last.
  using Identity = std::array<std::string, 7>;
  static Identity identity_of(const Finding& finding, const CheckResult& result);

 private:
  std::map<Identity, std::int64_t> m_counts;
};

}  // namespace podfit

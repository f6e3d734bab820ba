#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "admission/kyverno/limits.hpp"

namespace podfit::kyverno {

/// Why a value does not fit a pattern.
struct Mismatch {
  enum class Kind {
    Failure,
    Forbidden,  ///< A key under `X()` is there.
    Error,      ///< A failure while the key of some anchor is nowhere, which Kyverno words differently.
    Unmet,      ///< A condition right here does not hold.
    Skipped,    ///< No condition further down holds.
  };

  Kind kind = Kind::Failure;
  std::string path;        ///< `/spec/containers/0/image/`.
  std::string cause;       ///< In Kyverno's words.
  Value found = {};        ///< The value, or the nearest one above it that is there.
  Value wanted = {};       ///< The part of the pattern.
  bool is_absent = false;  ///< Whether `found` is above the place.

  bool is_skip() const { return kind == Kind::Unmet || kind == Kind::Skipped; }
};

std::optional<Mismatch> match_pattern(const Value& value, const Value& pattern, Budget& budget);

/// For a pattern such as `>=1Gi & <4Gi | 0`.
bool fits_scalar(const Value& value, const Value& pattern);
/// The ends of a range such as `1-10`, whose `sign` is `-` or `!-`.
std::optional<std::pair<std::string_view, std::string_view>> range_of(std::string_view text, std::string_view sign);

}  // namespace podfit::kyverno

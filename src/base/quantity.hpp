#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/symbol.hpp"

namespace podfit {

inline constexpr std::int64_t k_mebibyte = std::int64_t{1} << 20;

/// A Kubernetes `resource.Quantity`, held exactly in billionths. Magnitudes saturate at 10^27.
class Quantity {
 public:
  enum class Format : std::uint8_t { Decimal, Binary, Exponent };

  Quantity() = default;
  static Quantity of(std::int64_t units, Format format = Format::Decimal);
  static Quantity of_milli(std::int64_t thousandths);
  /// The error is the API server's own sentence.
  static Result<Quantity> parse(std::string_view text);

  /// Rounded away from zero, and clamped to the type's range.
  std::int64_t value() const;
  std::int64_t milli() const;
  /// API defaulting rounds every resource list away from zero to thousandths.
  Quantity rounded_to_milli() const;
  bool is_zero() const { return m_nanos == 0; }
  bool is_negative() const { return m_nanos < 0; }
  Format format() const { return m_format; }

  /// As Kubernetes prints it: `1.5Gi` is `1536Mi`, and `0.25` is `250m`.
  std::string str() const;

  /// A sum keeps the format of its left side, unless that is zero.
  Quantity& operator+=(const Quantity& other);
  Quantity& operator-=(const Quantity& other);
  friend Quantity operator+(Quantity a, const Quantity& b) { return a += b; }
  friend Quantity operator-(Quantity a, const Quantity& b) { return a -= b; }
  Quantity times(std::int64_t factor) const;

  bool operator==(const Quantity& other) const { return m_nanos == other.m_nanos; }
  std::strong_ordering operator<=>(const Quantity& other) const { return m_nanos <=> other.m_nanos; }

 private:
  __extension__ using Wide = __int128;
  Quantity(Wide nanos, Format format);

  Wide m_nanos = 0;
  Symbol m_spelling;  ///< Kubernetes echoes text that it takes for canonical, such as `1.500`, unchanged.
  Format m_format = Format::Decimal;
};

}  // namespace podfit

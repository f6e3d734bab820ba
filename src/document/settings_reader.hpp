#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// Reads a tree of settings strictly, keeping the first fault that it meets, with its place.
class SettingsReader {
 public:
  /// `object` may be absent. Otherwise it must be a mapping with no key but these.
  void fields(const Value& object, std::span<const std::string_view> known);
  void fields(const Value& object, std::initializer_list<std::string_view> known) { fields(object, std::span(known)); }
  /// None if it is absent.
  std::span<const Value> list(const Value& value);
  /// Empty if it is absent.
  std::string_view text(const Value& value);
  /// Its place among `choices`; 0 after a fault.
  std::size_t choice(const Value& value, std::span<const std::string_view> choices);
  /// Refuses a file with no `version`, or with one that only a later podfit knows.
  void version(const Value& root, std::int64_t latest);

  void refuse(const Value& at, std::string_view cause);

  template <class T>
  Result<T> result(T value) const {
    return m_fault ? Result<T>(fail(*m_fault)) : std::move(value);
  }

 private:
  std::optional<Error> m_fault;
};

}  // namespace podfit

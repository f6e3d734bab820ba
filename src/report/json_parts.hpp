#pragma once

#include <optional>

#include "document/value.hpp"
#include "scheduler/diagnosis.hpp"

namespace podfit {

inline Value text_or_null(std::string_view text) { return text.empty() ? Value::null() : Value::string(text); }
inline Value count_json(std::size_t number) { return Value::integer(static_cast<std::int64_t>(number)); }
inline Value integer_or_null(std::optional<std::int64_t> number) {
  return number ? Value::integer(*number) : Value::null();
}

template <class Items, class Convert>
Value array_of(const Items& items, const Convert& convert) {
  std::vector<Value> values;
  values.reserve(std::size(items));
  for (const auto& item : items) values.push_back(convert(item));
  return Value::array(std::move(values));
}

Value blocker_json(const Blocker& blocker);

}  // namespace podfit

#pragma once

#include <stdexcept>
#include <string>

#include "document/value.hpp"

namespace podfit::kyverno {

/// Abandons one rule, from any depth. It never leaves this folder: the rule is noted as not evaluated instead.
/// Its text goes on from "its rule x", and never quotes a value of the object.
struct Unmodelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The same, where Kyverno itself cannot apply the rule.
struct RuleError : Unmodelled {
  explicit RuleError(const std::string& cause) : Unmodelled("may fail in Kyverno, since " + cause) {}
};

/// Bounds the time and the memory that one rule may take on one object.
class Budget {
 public:
  void spend(std::size_t steps);
  /// Pays for each node of a value that was built, and bounds its depth.
  Value weigh(const Value& value, std::size_t depth = 0);

 private:
  std::size_t m_left = 2'000'000;
};

/// Stands for what podfit cannot know. To read it abandons the rule, with this reason.
Value unknown(std::string_view reason);
/// `value`, unless it is `unknown`.
Value known(const Value& value);
/// `value`, unless any part of it is `unknown` or has been withheld by a snapshot.
Value readable(const Value& value);

}  // namespace podfit::kyverno

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "admission/kyverno/limits.hpp"

namespace podfit::kyverno {

/// A parsed JMESPath expression.
struct Expression {
  enum class Kind {
    Current,
    Literal,
    Field,
    Index,
    Slice,
    Chain,    ///< The second operand, on the result of the first.
    Project,  ///< The second operand on each item of the first, if the third holds for it or there is none.
    Flatten,
    Values,
    Or,
    And,
    Not,
    Compare,
    List,
    Map,
    Call,
  };

  Kind kind = Kind::Current;
  std::vector<Expression> operands = {};
  Value value = {};  ///< The literal, name, index, bounds, comparator or keys.

  static Expression parse(std::string_view text);
};

/// Missing where the expression ends in a key that is not there, which Kyverno tells apart from null.
Value search(std::string_view expression, const Value& data, Budget& budget);

/// One of JMESPath's functions, or of Kyverno's.
Value call_function(std::string_view name, std::span<const Value> arguments, Budget& budget);

}  // namespace podfit::kyverno

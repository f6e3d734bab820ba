#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

/// Alerts fitted to one cluster, and an audit of those that it has.
namespace podfit::alerts {

struct Matcher {
  std::string label;
  std::string op;  ///< `=`, `!=`, `=~` or `!~`.
  std::string value;
};

/// A metric's name and matchers, where an expression has them.
struct SeriesSelector {
  std::vector<std::string> names = {};  ///< Any of them; none if a pattern stands for the name, or nothing does.
  std::vector<Matcher> matchers = {};
  bool is_negated = false;  ///< It is inside `absent`, or to the right of `unless`.
};

/// What must have series for an expression to give any.
struct Need {
  enum class Kind { All, Any, Metric };

  Kind kind = Kind::All;
  std::string metric = {};
  std::vector<Need> parts = {};

  bool is_met(const std::function<bool(const std::string&)>& exists) const;
};

/// What a PromQL expression reads.
struct Expression {
  std::vector<SeriesSelector> selectors = {};
  Need need = {};
  std::set<std::string, std::less<>> grouping = {};  ///< The labels of each outermost `by`.
  bool looks_above = false;                          ///< It compares with `>` or `>=`.
};

/// Follows the grammar of Prometheus 2 and 3, and checks neither types nor the names of functions.
/// An error is a cause, and names no file.
Result<Expression> scan_expression(std::string_view text);

}  // namespace podfit::alerts

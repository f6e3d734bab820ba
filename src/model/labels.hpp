#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/symbol.hpp"
#include "document/value.hpp"

namespace podfit {

class Labels {
 public:
  using Entry = std::pair<Symbol, Symbol>;

  Labels() = default;
  explicit Labels(const Value& map);

  /// Null if the label is not there. An empty value is a value.
  const Symbol* find(Symbol key) const;
  /// Empty for a label that is not there.
  Symbol value_of(std::string_view key) const;
  void set(Symbol key, Symbol value);
  const std::vector<Entry>& entries() const { return m_entries; }
  bool empty() const { return m_entries.empty(); }

 private:
  std::vector<Entry> m_entries;
};

/// One condition of a label or node selector.
struct Requirement {
  enum class Operator { In, NotIn, Exists, DoesNotExist, Gt, Lt, Invalid };

  Symbol key;
  Operator op = Operator::In;
  std::vector<Symbol> values = {};
  Value written = {};  ///< Where it comes from, for findings.

  /// From `{key, operator, values}`.
  static Requirement decode(const Value& expression);
  /// `value` is null for a label that is not there.
  bool matches(const Symbol* value) const;
  bool matches(const Labels& labels) const { return matches(labels.find(key)); }
  /// In kubectl's selector syntax.
  std::string str() const;
};

/// Requirements that must all hold.
struct Selector {
  std::vector<Requirement> requirements = {};
  bool matches_nothing = false;

  /// From a `LabelSelector`: an absent one matches nothing, and an empty one everything.
  static Selector decode(const Value& label_selector);
  /// From a map of labels, as in a `nodeSelector`: an absent one matches everything.
  static Selector from_map(const Value& map);

  bool matches(const Labels& labels) const;
  bool matches_everything() const { return !matches_nothing && requirements.empty(); }
  std::string str() const;
};

}  // namespace podfit

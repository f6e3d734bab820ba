#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "document/layout.hpp"
#include "document/value.hpp"

namespace podfit {

/// The habits of a document, which new text follows. The defaults are kubectl's.
struct Style {
  std::string newline = "\n";
  std::string step = "  ";
  std::size_t sequence_step = 0;     ///< From a key to the dashes below it.
  std::size_t dash_width = 2;        ///< From a dash to its item.
  Form quotes = Form::DoubleQuoted;  ///< For text that needs some.
  bool is_json = false;
  bool is_compact = false;  ///< No space follows a colon or a comma.
  bool pads_braces = false;
};

/// Text that is known to read as some value. A block collection is whole lines, less the first one's indentation.
struct Written {
  Form form = Form::Plain;
  std::string_view text;
  std::size_t indent = 0;  ///< What its later lines are relative to.
};

/// Writes values as fragments of YAML or JSON.
class StyledWriter {
 public:
  /// Finds the text that a value already has, if any; only flow text if the flag is set.
  using Recall = std::function<std::optional<Written>(const Value&, bool)>;

  explicit StyledWriter(Style style, Recall recall = {}) : m_style(std::move(style)), m_recall(std::move(recall)) {}

  /// On one line, in the form `wanted` if that can hold it.
  std::string scalar(const Value& value, Form wanted, bool in_flow) const;
  std::string key(std::string_view text, Form wanted, bool in_flow) const;

  /// `indent` is that of the line that it starts on. With `expands`, each entry gets a line.
  std::string flow(const Value& value, std::string_view indent, bool expands) const;
  std::string flow_member(const Member& member, Form key_form, std::string_view indent, bool expands) const;

  /// A whole document. Only here does text of several lines become a literal block unasked, since no comment that is
  /// already there can follow it and be taken in.
  std::string document(const Value& value) const;
  /// What follows the colon or the dash of an entry in `column`, to the end of its last line.
  /// `anchor` and `comment` go on the first line, and bring their own leading space.
  std::string after_head(const Value& value, std::size_t column, bool is_item, std::string_view anchor = {},
                         std::string_view comment = {}) const;
  /// A literal block from its `|` on, with lines in `column`; nothing if it cannot hold the value.
  std::optional<std::string> literal(const Value& value, std::size_t column, std::string_view comment) const;

 private:
  std::optional<Written> recall(const Value& value, bool in_flow) const;
  /// The lines of a collection that is not empty, less the first one's indentation.
  std::string block(const Value& value, std::size_t column) const;

  Style m_style;
  Recall m_recall;
  bool m_writes_literals = false;
};

/// A mapping or a list with something in it.
inline bool has_entries(const Value& value) { return !value.members().empty() || !value.items().empty(); }

}  // namespace podfit

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.hpp"
#include "document/value.hpp"

namespace podfit {

/// How a value is written. `Pair` is the mapping with no braces in `[a: b]`.
enum class Form : std::uint8_t { Plain, SingleQuoted, DoubleQuoted, BlockScalar, Alias, Pair, Flow, Block };

/// Where the parts of one member, item or root lie in its document's text.
struct Layout {
  Form form = Form::Plain;
  Form key_form = Form::Plain;
  std::size_t entry = 0;     ///< The key or the dash; `begin` if there is neither.
  std::size_t key_end = 0;   ///< `entry` if there is no key.
  std::size_t head_end = 0;  ///< After the colon or the dash; `key_end` if there is neither.
  std::size_t begin = 0;     ///< The value, with its anchor and tag.
  std::size_t content = 0;   ///< The value without them.
  std::size_t end = 0;
  std::string key;
  std::string anchor;  ///< The name that it defines, or that an alias refers to.
  Value value;         ///< Missing for `<<`, and for a member that a later one overrides.
  std::vector<Layout> children;

  bool is_member() const { return key_end > entry; }
};

/// `text` is one document, and `root` is what was read from it.
Layout yaml_layout(const SourceFile& text, const Value& root);
Layout json_layout(const SourceFile& text, const Value& root);

/// The first node from `node` down, in the order of the text, that passes `test`.
template <class Test>
const Layout* find_node(const Layout& node, const Test& test) {
  if (test(node)) return &node;
  for (const auto& child : node.children) {
    if (const auto* found = find_node(child, test)) return found;
  }
  return nullptr;
}

/// The last child that starts at or before `offset`, or null.
const Layout* child_at(const Layout& node, std::size_t offset);

/// The first offset from `at` on that is neither white space nor in a comment.
std::size_t skip_blank(std::string_view text, std::size_t at);
std::size_t line_begin(std::string_view text, std::size_t at);
/// Where the line's ending starts.
std::size_t line_end(std::string_view text, std::size_t at);
std::size_t next_line(std::string_view text, std::size_t at);
inline std::size_t column_of(std::string_view text, std::size_t at) { return at - line_begin(text, at); }
/// The white space that the line starts with.
std::string_view indentation(std::string_view text, std::size_t at);
/// Whether only white space comes before `at` on its line.
bool starts_line(std::string_view text, std::size_t at);

}  // namespace podfit

#include "document/layout.hpp"

#include <algorithm>

#include "document/json_extent.hpp"
#include "document/scalar.hpp"
#include "document/text_window.hpp"
#include "document/yaml_events.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_space = " \t\r\n";

std::string name_of(const yaml_char_t* name) { return name != nullptr ? reinterpret_cast<const char*>(name) : ""; }

/// Follows the events of a text that is known to parse. Each `read_` function stops on its node's last event.
class LayoutReader {
 public:
  explicit LayoutReader(const SourceFile& file)
      : m_text(file.text()), m_window(file.name(), file.text()), m_events(m_window, &file) {}

  Layout read() {
    constexpr int k_events_up_to_root = 3;
    for (int count = 0; count < k_events_up_to_root; ++count) advance_before(YAML_NO_EVENT);
    return read_bare();
  }

 private:
  const yaml_event_t& event() const { return m_events.event(); }
  bool advance_before(yaml_event_type_t end) {
    return m_events.advance() && event().type != end && event().type != YAML_NO_EVENT;
  }

  Layout read_bare() {
    auto node = read_node(m_events.offset(event().start_mark));
    node.entry = node.key_end = node.head_end = node.begin;
    return node;
  }

  /// A value that is left out is placed at `head_end`.
  Layout read_node(std::size_t head_end) {
    Layout node;
    node.head_end = head_end;
    node.begin = node.content = m_events.offset(event().start_mark);
    node.end = m_events.offset(event().end_mark);
    if (event().type == YAML_ALIAS_EVENT) {
      node.form = Form::Alias;
      node.anchor = name_of(event().data.alias.anchor);
    } else if (event().type == YAML_SCALAR_EVENT) {
      read_scalar(node);
    } else {
      read_collection(node);
    }
    return node;
  }

  void read_properties(Layout& node, const yaml_char_t* anchor, const yaml_char_t* tag) const {
    node.anchor = name_of(anchor);
    for (int left = (anchor != nullptr ? 1 : 0) + (tag != nullptr ? 1 : 0); left > 0; --left) {
      node.content = skip_blank(m_text, m_text.find_first_of(k_space, node.content));
    }
  }

  void read_scalar(Layout& node) const {
    const auto& data = event().data.scalar;
    if (node.begin == node.end) node.begin = node.content = node.end = node.head_end;
    read_properties(node, data.anchor, data.tag);
    node.content = std::min(node.content, node.end);
    if (data.style == YAML_SINGLE_QUOTED_SCALAR_STYLE) node.form = Form::SingleQuoted;
    if (data.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE) node.form = Form::DoubleQuoted;
    if (data.style != YAML_LITERAL_SCALAR_STYLE && data.style != YAML_FOLDED_SCALAR_STYLE) return;
    node.form = Form::BlockScalar;
    const auto header = m_text.substr(node.content, m_text.find_first_of(k_space, node.content) - node.content);
    const bool keeps_blank_lines = header.find('+') != std::string_view::npos;
    node.end = keeps_blank_lines ? line_end(m_text, line_begin(m_text, node.end - 1))
                                 : m_text.find_last_not_of(k_space, node.end - 1) + 1;
  }

  void read_collection(Layout& node) {
    const auto& data = event().data;
    const bool is_mapping = event().type == YAML_MAPPING_START_EVENT;
    const bool is_flow = is_mapping ? data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                    : data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    read_properties(node, is_mapping ? data.mapping_start.anchor : data.sequence_start.anchor,
                    is_mapping ? data.mapping_start.tag : data.sequence_start.tag);
    node.end = node.content;
    while (advance_before(is_mapping ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
      node.children.push_back(is_mapping ? read_member() : is_flow ? read_bare() : read_dashed(node.end));
      node.end = node.children.back().end;
    }
    const bool has_bracket = is_flow && event().end_mark.index > event().start_mark.index;
    node.form = has_bracket ? Form::Flow : is_flow ? Form::Pair : Form::Block;
    if (has_bracket) node.end = m_events.offset(event().end_mark);
  }

  Layout read_dashed(std::size_t previous_end) {
    const auto dash = skip_blank(m_text, previous_end);
    auto node = read_node(dash + 1);
    node.entry = node.key_end = dash;
    return node;
  }

  Layout read_member() {
    const auto key = read_bare();
    std::string name;
    if (event().type == YAML_SCALAR_EVENT) {
      name = name_of(event().data.scalar.value);
      if (event().data.scalar.plain_implicit != 0) name = key_text(resolve_plain(name)).value_or(name);
    }
    const auto colon = skip_blank(m_text, key.end);
    advance_before(YAML_NO_EVENT);
    auto node = read_node(m_text.substr(colon).starts_with(':') ? colon + 1 : key.end);
    node.key = std::move(name);
    node.key_form = key.form;
    node.entry = key.begin;
    node.key_end = key.end;
    return node;
  }

  std::string_view m_text;
  TextWindow m_window;
  YamlEvents m_events;
};

void attach_values(Layout& node, const Value& value) {
  node.value = value;
  for (std::size_t index = 0; index < node.children.size(); ++index) {
    auto& child = node.children[index];
    if (!value.is_object()) {
      attach_values(child, value.at(index));
      continue;
    }
    const auto members = value.members();
    const bool is_in_step = index < members.size() && members[index].key == child.key;
    const auto& member = is_in_step ? members[index].value : value[child.key];
    if (!member.is_missing() && member.span().begin == child.entry) attach_values(child, member);
  }
}

Layout json_node(std::string_view text, const Value& value, const std::string* key) {
  Layout node;
  node.value = value;
  node.entry = node.key_end = node.head_end = value.span().begin;
  if (key != nullptr) {
    node.key = *key;
    node.key_form = Form::DoubleQuoted;
    node.key_end += json_value_size(text.substr(node.entry)).value_or(0);
    node.head_end = skip_blank(text, node.key_end) + 1;
  }
  node.begin = node.content = skip_blank(text, node.head_end);
  node.end = value.span().end;
  if (value.is_string()) node.form = Form::DoubleQuoted;
  if (value.is_object() || value.is_array()) node.form = Form::Flow;
  for (const auto& item : value.items()) node.children.push_back(json_node(text, item, nullptr));
  for (const auto& member : value.members()) node.children.push_back(json_node(text, member.value, &member.key));
  // A repeated key has the place of the first in the tree, and the text of the last.
  std::ranges::sort(node.children, {}, &Layout::entry);
  return node;
}

}  // namespace

Layout yaml_layout(const SourceFile& text, const Value& root) {
  auto layout = LayoutReader(text).read();
  attach_values(layout, root);
  return layout;
}

Layout json_layout(const SourceFile& text, const Value& root) { return json_node(text.text(), root, nullptr); }

const Layout* child_at(const Layout& node, std::size_t offset) {
  const auto after = std::ranges::upper_bound(node.children, offset, {}, &Layout::entry);
  return after == node.children.begin() ? nullptr : &*(after - 1);
}

std::size_t skip_blank(std::string_view text, std::size_t at) {
  at = text.find_first_not_of(k_space, at);
  while (at < text.size() && text[at] == '#') at = text.find_first_not_of(k_space, text.find('\n', at));
  return std::min(at, text.size());
}

std::size_t line_begin(std::string_view text, std::size_t at) { return text.substr(0, at).rfind('\n') + 1; }

std::size_t line_end(std::string_view text, std::size_t at) {
  const auto end = std::min(text.find('\n', at), text.size());
  return end > at && text[end - 1] == '\r' ? end - 1 : end;
}

std::size_t next_line(std::string_view text, std::size_t at) {
  const auto end = text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + 1;
}

std::string_view indentation(std::string_view text, std::size_t at) {
  const auto line = text.substr(line_begin(text, at));
  return line.substr(0, line.find_first_not_of(" \t"));
}

bool starts_line(std::string_view text, std::size_t at) {
  const auto last = text.substr(0, at).find_last_not_of(" \t");
  return last == std::string_view::npos || text[last] == '\n';
}

}  // namespace podfit

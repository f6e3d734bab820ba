#include "document/styled_writer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/line_diff.hpp"
#include "document/scalar.hpp"

namespace podfit {
namespace {

/// JSON takes these as they are. To YAML they are line breaks, or not text.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> k_yaml_escapes = {{
    {"\xE2\x80\xA8", "\\u2028"},
    {"\xE2\x80\xA9", "\\u2029"},
    {"\xEF\xBB\xBF", "\\ufeff"},
    {"\xEF\xBF\xBE", "\\ufffe"},
    {"\xEF\xBF\xBF", "\\uffff"},
}};

std::string double_quoted(std::string_view text) {
  auto out = to_json(Value::string(text));
  for (const auto& [character, escape] : k_yaml_escapes) {
    if (contains(out, character)) out = replace_all(out, character, escape);
  }
  return out;
}

bool needs_escapes(std::string_view text) {
  const auto harmless = std::ranges::count(text, '"') + std::ranges::count(text, '\\');
  return double_quoted(text).size() != text.size() + 2 + static_cast<std::size_t>(harmless);
}

bool can_be_plain(std::string_view text, bool in_flow) {
  if (resolve_plain(text).type != Value::Type::String || text == "<<" || needs_escapes(text)) return false;
  if (contains(" ?:,[]{}#&*!|>'\"%@`", text.substr(0, 1)) || text.ends_with(' ') || text.ends_with(':')) return false;
  if (text == "-" || text.starts_with("- ") || text.starts_with("---") || text.starts_with("...")) return false;
  if (contains(text, ": ") || contains(text, " #")) return false;
  return !in_flow || text.find_first_of(",[]{}?") == std::string_view::npos;
}

std::string reindented(const Written& written, std::string_view indent) {
  std::string out;
  for (auto line : split_lines(written.text)) {
    if (!out.empty() && line != "\n" && line != "\r\n") {
      line.remove_prefix(std::min({written.indent, line.find_first_not_of(" \t"), line.size()}));
      out += indent;
    }
    out += line;
  }
  return out;
}

}  // namespace

std::optional<Written> StyledWriter::recall(const Value& value, bool in_flow) const {
  return m_recall && value.span() ? m_recall(value, in_flow) : std::nullopt;
}

std::string StyledWriter::scalar(const Value& value, Form wanted, bool in_flow) const {
  if (!value.is_string()) return to_json(value);
  const auto text = value.text();
  if (wanted != Form::SingleQuoted && wanted != Form::DoubleQuoted) {
    if (!m_style.is_json && can_be_plain(text, in_flow)) return value.str();
    wanted = m_style.is_json ? Form::DoubleQuoted : m_style.quotes;
  }
  if (wanted == Form::DoubleQuoted || needs_escapes(text)) return double_quoted(text);
  return '\'' + replace_all(text, "'", "''") + '\'';
}

std::string StyledWriter::key(std::string_view text, Form wanted, bool in_flow) const {
  return scalar(Value::string(text), wanted, in_flow);
}

std::string StyledWriter::flow(const Value& value, std::string_view indent, bool expands) const {
  const auto written = recall(value, true);
  if (!has_entries(value)) return scalar(value, written ? written->form : Form::Plain, true);
  if (written) return reindented(*written, indent);

  const auto inner = std::string(indent) + (expands ? m_style.step : "");
  const std::string padding = value.is_object() && m_style.pads_braces ? " " : "";
  const auto separator = ',' + (expands ? m_style.newline + inner : m_style.is_compact ? "" : " ");
  std::vector<std::string> entries;
  for (const auto& item : value.items()) entries.push_back(flow(item, inner, expands));
  for (const auto& member : value.members()) entries.push_back(flow_member(member, Form::Plain, inner, expands));
  return (value.is_object() ? '{' : '[') + (expands ? m_style.newline + inner : padding) + join(entries, separator) +
         (expands ? m_style.newline + std::string(indent) : padding) + (value.is_object() ? '}' : ']');
}

std::string StyledWriter::flow_member(const Member& member, Form key_form, std::string_view indent,
                                      bool expands) const {
  return key(member.key, key_form, true) + (m_style.is_compact ? ":" : ": ") + flow(member.value, indent, expands);
}

std::string StyledWriter::document(const Value& value) const {
  if (!has_entries(value)) return scalar(value, Form::Plain, false) + m_style.newline;
  auto writer = *this;
  writer.m_writes_literals = true;
  return writer.block(value, 0);
}

std::string StyledWriter::block(const Value& value, std::size_t column) const {
  const std::string indent(column, ' ');
  std::string out;
  for (const auto& item : value.items()) out += indent + '-' + after_head(item, column, true);
  for (const auto& [name, member] : value.members()) {
    // A parser looks only this far for the colon, unless a `?` announces the key.
    constexpr std::size_t k_longest_key = 1024;
    auto head = key(name, Form::Plain, false);
    if (head.size() > k_longest_key) head.insert(0, "? ").append(m_style.newline).append(indent);
    out += indent + head + ':' + after_head(member, column, false);
  }
  return out.substr(column);
}

std::string StyledWriter::after_head(const Value& value, std::size_t column, bool is_item, std::string_view anchor,
                                     std::string_view comment) const {
  const auto written = recall(value, false);
  const auto space = std::string(anchor) + std::string(is_item && anchor.empty() ? m_style.dash_width - 1 : 1, ' ');
  const auto ending = std::string(comment) + m_style.newline;
  if (!has_entries(value)) {
    if (m_writes_literals && contains(value.text(), "\n")) {
      if (const auto text = literal(value, column + m_style.step.size(), comment)) return space + *text;
    }
    return space + scalar(value, written ? written->form : Form::Plain, false) + ending;
  }
  if (written && written->form == Form::Flow) return space + reindented(*written, std::string(column, ' ')) + ending;

  const auto step = is_item ? m_style.dash_width : value.is_array() ? m_style.sequence_step : m_style.step.size();
  const std::string indent(column + step, ' ');
  const auto lines = written ? reindented(*written, indent) : block(value, indent.size());
  if (is_item && anchor.empty() && comment.empty()) return space + lines;
  return std::string(anchor) + ending + indent + lines;
}

std::optional<std::string> StyledWriter::literal(const Value& value, std::size_t column,
                                                 std::string_view comment) const {
  const auto text = value.text();
  // Blank space at either end would need indicators that depend on the text around the block.
  if (!value.is_string() || text.empty() || contains(" \n", text.substr(0, 1)) || text.ends_with("\n\n")) return {};
  auto out = (text.ends_with('\n') ? "|" : "|-") + std::string(comment) + m_style.newline;
  for (auto line : split_lines(text)) {
    if (line.ends_with('\n')) line.remove_suffix(1);
    if (needs_escapes(line) || line.ends_with(' ')) return {};
    out.append(line.empty() ? 0 : column, ' ').append(line).append(m_style.newline);
  }
  return out;
}

}  // namespace podfit

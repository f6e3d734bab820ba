#include "document/written_document.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/json_reader.hpp"
#include "document/yaml.hpp"
#include "document/yaml_events.hpp"

namespace podfit {
namespace {

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
};

char last_before(std::string_view text, std::size_t at) {
  const auto last = text.substr(0, at).find_last_not_of(k_json_space);
  return last == k_nowhere ? '\0' : text[last];
}

/// Walks back from the start of a JSON value or key to the start of the top-level value that holds it.
std::optional<std::size_t> outermost_start(std::string_view text, std::size_t at) {
  std::size_t closed = 0;
  bool in_string = false;
  const auto is_outermost = [&] {
    return !in_string && closed == 0 && text[at] == '{' &&
           std::string_view("[,:").find(last_before(text, at)) == k_nowhere;
  };
  while (!is_outermost()) {
    if (at == 0 || text.substr(at - 1).starts_with("\n---")) return std::nullopt;
    --at;
    if (text[at] == '"') {
      const auto backslashes = at - (text.substr(0, at).find_last_not_of('\\') + 1);
      if (backslashes % 2 == 0) in_string = !in_string;
    } else if (!in_string && (text[at] == '}' || text[at] == ']')) {
      ++closed;
    } else if (!in_string && (text[at] == '{' || text[at] == '[') && closed > 0) {
      --closed;
    }
  }
  return at;
}

std::optional<std::size_t> json_end(const SourceFile& file, std::size_t at) {
  std::vector<Finding> ignored;
  std::size_t values = 0;
  return read_json(file, at, ignored, values) ? std::optional(at) : std::nullopt;
}

/// Whether a dash, a `---` or a comment comes before `at`, which means that kubectl has turned to YAML.
bool follows_yaml(std::string_view text, std::size_t at) {
  const auto last = text.substr(0, at).find_last_not_of(k_json_space);
  if (last == k_nowhere) return false;
  if (text[last] == '-') return true;
  if (text.substr(last, at - last).find('\n') == k_nowhere) return false;
  const auto line = text.substr(line_begin(text, last));
  return line.starts_with("---") || line[indentation(line, 0).size()] == '#';
}

std::optional<Range> json_range(const SourceFile& file, std::size_t at) {
  const auto begin = outermost_start(file.text(), at);
  if (!begin) return std::nullopt;
  if (follows_yaml(file.text(), *begin)) return std::nullopt;
  const auto end = json_end(file, *begin);
  return end && *end > at ? std::optional(Range{*begin, *end}) : std::nullopt;
}

Range yaml_range(const SourceFile& file, std::size_t at, bool may_follow_json) {
  const auto text = file.text();
  const auto above = text.substr(0, at).rfind("\n---");
  const auto below = text.find("\n---", at);
  Range range{0, below == k_nowhere ? text.size() : below + 1};
  if (above != k_nowhere || text.starts_with("---")) {
    range.begin = next_line(text, above + 1);
  } else if (const auto end = may_follow_json ? json_end(file, 0) : std::nullopt; end && *end <= at) {
    range.begin = *end;
  }
  return range;
}

bool is_block(const Layout& node, Value::Type type) { return node.form == Form::Block && node.value.type() == type; }

void learn_block_style(std::string_view text, const Layout& root, Style& style) {
  const auto step_of = [&](const auto& test) -> std::optional<std::size_t> {
    const auto* node = find_node(root, test);
    if (node == nullptr) return std::nullopt;
    return column_of(text, node->content) - std::min(column_of(text, node->content), column_of(text, node->entry));
  };
  const auto mapping = step_of([](auto& node) { return node.is_member() && is_block(node, Value::Type::Object); });
  const auto sequence = step_of([](auto& node) { return node.is_member() && is_block(node, Value::Type::Array); });
  const auto dash = step_of([&](auto& node) {
    return !node.is_member() && node.head_end > node.entry && node.form == Form::Block && node.begin == node.content &&
           !starts_line(text, node.content);
  });
  style.step.assign(std::max<std::size_t>(mapping.value_or(2), 1), ' ');
  style.sequence_step = sequence.value_or(0);
  style.dash_width = std::max<std::size_t>(dash.value_or(2), 2);
}

Style style_of(const WrittenDocument& document) {
  const auto text = document.text();
  const auto& root = document.root;
  Style style;
  style.is_json = root.form == Form::Flow && opens_json_object(text.substr(root.content));
  if (root.form == Form::Block) {
    learn_block_style(text, root, style);
  } else if (!root.children.empty()) {
    const auto& first = root.children.front();
    style.is_compact = style.is_json && first.begin == first.head_end;
    if (starts_line(text, first.entry)) {
      const auto inner = indentation(text, first.entry);
      style.step = inner.substr(std::min(inner.size(), indentation(text, root.end - 1).size()));
    }
  }
  const auto* quoted =
      find_node(root, [](auto& node) { return node.form == Form::SingleQuoted || node.form == Form::DoubleQuoted; });
  if (quoted != nullptr) style.quotes = quoted->form;
  const auto* braces = find_node(root, [&](auto& node) {
    return node.form == Form::Flow && !node.value.members().empty() && !starts_line(text, node.children[0].entry);
  });
  style.pads_braces = braces != nullptr && text[braces->content + 1] == ' ';
  return style;
}

/// That of the document's first line, or else of the file's.
std::string newline_near(std::string_view text, std::size_t at) {
  auto end = text.find('\n', at);
  if (end == k_nowhere) end = text.find('\n');
  return end != k_nowhere && end > 0 && text[end - 1] == '\r' ? "\r\n" : "\n";
}

}  // namespace

Span WrittenDocument::local(Span span) const {
  if (span.file == copy.get()) return span;
  if (span.file != file || span.begin < begin || span.end > end) return {};
  return {copy.get(), static_cast<std::uint32_t>(span.begin - begin), static_cast<std::uint32_t>(span.end - begin)};
}

std::string WrittenDocument::place(std::size_t offset) const {
  const auto at = static_cast<std::uint32_t>(std::min(begin + offset, end));
  return to_string(Span{file, at, at});
}

const Layout* WrittenDocument::source_of(const Value& value) const {
  const auto span = local(value.span());
  for (const auto* node = span ? &root : nullptr; node != nullptr; node = child_at(*node, span.begin)) {
    if (node->value.span() == span && node->value == value) return node;
  }
  return nullptr;
}

Result<const WrittenDocument*> WrittenDocuments::around(Span span) {
  const auto text = m_file.text();
  if (span.file != &m_file || span.begin >= text.size())
    return fail(m_file.name() + ": the object is not in this file");
  const auto known = m_by_end.upper_bound(span.begin);
  if (known != m_by_end.end() && known->second.begin <= span.begin) return &known->second;

  const bool starts_as_json = trim(text).starts_with('{');
  const auto json = starts_as_json ? json_range(m_file, span.begin) : std::nullopt;
  const auto [begin, end] = json ? *json : yaml_range(m_file, span.begin, starts_as_json);
  WrittenDocument document{&m_file, begin, end, json.has_value()};
  // Layouts know only LF and CRLF, so they would not find where a comment ends.
  if (const auto after = json ? k_nowhere : after_rare_line_break(text.substr(0, end), begin); after != k_nowhere) {
    const auto line = m_file.position(after - 1).line;
    return fail(to_string(m_file.name(), {line, 1}) +
                ": this line holds a lone CR or a Unicode line break, so the document must be edited by hand");
  }
  auto newline = newline_near(text, begin);
  std::string copy(text.substr(begin, end - begin));
  if (!json && !copy.ends_with('\n')) copy += newline;
  document.copy = std::make_unique<const SourceFile>(m_file.name(), std::move(copy));

  std::vector<Finding> ignored;
  const auto values = json ? parse_yaml_or_json(*document.copy, ignored) : parse_yaml(*document.copy, ignored);
  if (!values || values->size() != 1) return fail(to_string(span) + ": this document cannot be read by itself");
  document.root = json ? json_layout(*document.copy, values->front()) : yaml_layout(*document.copy, values->front());
  document.style = style_of(document);
  document.style.newline = std::move(newline);
  return &m_by_end.try_emplace(end, std::move(document)).first->second;
}

}  // namespace podfit

#include "document/yaml_events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <new>
#include <utility>

#include "base/text.hpp"
#include "document/encoding.hpp"
#include "document/kubectl_notice.hpp"
#include "document/limits.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_separator = "---";
constexpr std::size_t k_longest_piece = 4096;
constexpr std::string_view k_no_break_space = "\xC2\xA0";
constexpr std::string_view k_escaped_quote = "\\'";
constexpr std::string_view k_tab = "a tab is used to indent; YAML allows only spaces";
constexpr std::string_view k_template = "this looks like a template that was not rendered";

struct Wording {
  std::string_view problem;  ///< How libyaml's sentence starts.
  std::string_view cause;
  bool blames_context = false;  ///< The fault is where the construct began, not where libyaml gave up.
};

constexpr std::array<Wording, 15> k_wordings = {{
    {"found a tab character", k_tab},
    {"found character that cannot start", "a value cannot start with this character; put it in quotes"},
    {"mapping values are not allowed", "unexpected \":\"; check the indentation, or put the value in quotes"},
    {"block sequence entries are not",
     "a list cannot start here; move \"-\" to a line of its own, or put it in quotes"},
    {"could not find expected ':'", "expected \"key: value\"; a colon, or the space after it, is missing", true},
    {"did not find expected key", "expected a key in line with those above; check the indentation and the quotes"},
    {"did not find expected '-'", "expected \"-\" in line with the items above; check the indentation"},
    {"did not find expected ',' or ']'", "this \"[\" is not closed, or a comma is missing after it", true},
    {"did not find expected ',' or '}'", "this \"{\" is not closed, or a comma is missing after it", true},
    {"did not find expected <document start>", "kubectl does not read directives such as %YAML; remove them"},
    {"did not find expected node content", "expected a value here"},
    {"did not find expected whitespace", k_unended_tag, true},
    {"did not find expected tag URI", k_unended_tag, true},
    {"found unexpected end of stream", "this quote is never closed", true},
    {"found unexpected ':'", "put a space after this \":\", or put the text in quotes"},
}};

/// Without what Go's `TrimSpace` takes from its start, a line feed aside.
std::string_view after_go_space(std::string_view text) {
  constexpr std::string_view k_spaces =
      " \t\r\v\f\u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u2028\u2029\u202F"
      "\u205F\u3000";
  while (!text.empty()) {
    const auto size = static_cast<std::size_t>(std::max(1, std::countl_one(static_cast<unsigned char>(text[0]))));
    const auto character = text.substr(0, size);
    if (k_spaces.find(character) == k_nowhere) break;
    text.remove_prefix(character.size());
  }
  return text;
}

}  // namespace

std::size_t after_rare_line_break(std::string_view text, std::size_t from) {
  for (auto at = from; at < text.size(); ++at) {
    if (text[at] != '\r' && (text[at] & 0x80) == 0) continue;
    const auto rest = text.substr(at);
    for (const std::string_view ending : {"\r", "\u0085", "\u2028", "\u2029"})
      if (rest.starts_with(ending) && !rest.starts_with("\r\n")) return at + ending.size();
  }
  return k_nowhere;
}

YamlEvents::YamlEvents(TextWindow& text, const SourceFile* file) : m_text(text), m_file(file) {
  if (text.ahead(k_byte_order_mark.size()).starts_with(k_byte_order_mark)) text.skip(k_byte_order_mark.size());
  m_line_starts[0] = text.position();
  m_begin = m_held_from = m_cursor_offset = text.offset();
  if (file != nullptr) choose_filler();
  if (yaml_parser_initialize(&m_parser) == 0) throw std::bad_alloc();
  yaml_parser_set_encoding(&m_parser, YAML_UTF8_ENCODING);
  const auto read = [](void* self, unsigned char* buffer, std::size_t capacity, std::size_t* size) {
    const auto piece = static_cast<YamlEvents*>(self)->next_piece(capacity);
    std::ranges::copy(piece, buffer);
    *size = piece.size();
    return 1;
  };
  yaml_parser_set_input(&m_parser, read, this);
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&m_event);
  yaml_parser_delete(&m_parser);
}

bool YamlEvents::at_separator() {
  auto ahead = m_text.ahead(k_longest_piece);
  // libyaml would skip it, and kubectl takes it for text.
  if (m_file != nullptr && ahead.starts_with(k_byte_order_mark)) {
    m_fault =
        m_text.error(m_text.position(), "this line starts with a byte order mark, as when files are joined; remove it");
    return true;
  }
  if (!ahead.starts_with(k_separator)) return false;
  while (after_go_space(ahead.substr(k_separator.size())).empty() && ahead.size() <= k_most_bytes) {
    const bool has_grown = m_text.grow();
    ahead = m_text.ahead();
    if (!has_grown) break;
  }
  const auto rest = after_go_space(ahead.substr(k_separator.size()));
  if (!rest.empty() && rest[0] != '#' && rest[0] != '\n') {
    m_fault = m_text.error(m_text.position(), "only a comment may follow \"---\" on its line");
    return true;
  }
  // As in apimachinery's YAMLReader, a separator with nothing before it is left for the parser, which takes `---#` for
  // text. A snapshot is spared that: it is never applied, and the blank lines before this one have been skipped.
  return m_text.offset() != m_begin || (m_file == nullptr && ahead.starts_with("---#"));
}

std::string_view YamlEvents::next_piece(std::size_t most) {
  m_text.skip(std::exchange(m_piece_size, 0));
  if (m_end) return {};
  if (std::exchange(m_owes_filler, false)) {
    m_filler_bytes += m_filler.size();
    return m_filler;
  }
  if (m_file == nullptr && m_text.offset() - m_held_from > k_most_bytes)
    m_fault = m_text.error(m_text.position(), past_size_limit("the object that reaches here"));
  if (m_fault || m_text.ahead(1).empty() || (m_at_line_start && at_separator())) {
    m_end = m_text.offset();
    // kubectl ends the last line, which shows in a block scalar.
    return m_at_line_start ? "" : "\n";
  }
  // libyaml checks a piece's characters before it parses them, so which fault it names depends on where pieces end.
  auto piece = m_text.ahead(k_longest_piece).substr(0, std::min(most, k_longest_piece));
  if (const auto line_end = piece.find('\n'); line_end != k_nowhere) piece = piece.substr(0, line_end + 1);
  if (const auto escape = m_filler.empty() ? k_nowhere : piece.find(k_escaped_quote); escape != k_nowhere)
    piece = piece.substr(0, escape + 1);
  m_at_line_start = piece.ends_with('\n');
  m_piece_size = piece.size();
  m_owes_filler = takes_filler(m_text.offset() + m_piece_size - 1);
  if (m_file == nullptr) note_rare_line_breaks();
  return m_text.ahead().substr(0, m_piece_size);
}

void YamlEvents::note_rare_line_breaks() {
  // Beyond so many, a line number may be too high, and the memory stays small.
  constexpr std::size_t k_most_noted = 65536;
  // A break belongs to the piece that it starts in, and may end in the next.
  const auto text = m_text.ahead(m_piece_size + 2).substr(0, m_piece_size + (m_at_line_start ? 0 : 2));
  for (auto at = after_rare_line_break(text); at != k_nowhere; at = after_rare_line_break(text, at)) {
    auto begin = at - 1;
    while (!starts_character(text[begin])) --begin;
    if (begin >= m_piece_size || m_line_starts.size() > k_most_noted) return;
    const auto position = m_text.position(at);
    m_line_starts[position.line - m_line_starts[0].line + m_line_starts.size()] = position;
  }
}

void YamlEvents::choose_filler() {
  constexpr char32_t k_first_noncharacter = 0xFDD0;
  constexpr char32_t k_last_noncharacter = 0xFDEF;
  const auto rest = m_text.ahead();
  const auto document = rest.substr(0, rest.find("\n---"));
  if (document.find(k_escaped_quote) == k_nowhere) return;
  const auto folded = lowercase(document);
  for (auto code = k_first_noncharacter; code <= k_last_noncharacter; ++code) {
    const auto digits = fmt::format("{:x}", static_cast<unsigned>(code));
    std::string character;
    append_utf8(code, character);
    if (folded.find(digits) != k_nowhere || folded.find(character) != k_nowhere) continue;
    m_filler = 'u' + digits;
    m_filler_character = std::move(character);
    return;
  }
}

bool YamlEvents::takes_filler(std::size_t offset) const {
  if (m_filler.empty() || !m_file->text().substr(offset).starts_with(k_escaped_quote)) return false;
  const auto first_backslash = m_file->text().substr(0, offset).find_last_not_of('\\') + 1;
  return (offset - first_backslash) % 2 == 0;
}

void YamlEvents::remove_filler() {
  auto& scalar = m_event.data.scalar;
  const auto& filler = scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE ? m_filler_character : m_filler;
  std::string_view rest(reinterpret_cast<const char*>(scalar.value), scalar.length);
  std::string text;
  for (auto at = rest.find(filler); at != k_nowhere; at = rest.find(filler)) {
    text += rest.substr(0, at);
    rest.remove_prefix(at + filler.size());
  }
  text += rest;
  std::ranges::copy(text, scalar.value);
  scalar.length = text.size();
  scalar.value[scalar.length] = 0;
}

Result<> YamlEvents::advance() {
  yaml_event_delete(&m_event);
  const bool parsed = yaml_parser_parse(&m_parser, &m_event) != 0;
  if (m_fault) return fail(*m_fault);
  if (!parsed) return fail(syntax_error());
  if (m_filler_bytes != 0 && m_event.type == YAML_SCALAR_EVENT) remove_filler();
  return {};
}

yaml_mark_t YamlEvents::mark() const {
  if (m_parser.error == YAML_NO_ERROR) return m_event.start_mark;
  return m_parser.context != nullptr ? m_parser.context_mark : m_parser.problem_mark;
}

Result<std::size_t> YamlEvents::finish() {
  while (!m_end) next_piece(k_longest_piece);
  if (m_fault) return fail(*m_fault);
  for (auto ahead = m_text.ahead(1); !ahead.empty(); ahead = m_text.ahead(1)) {
    const auto line_end = ahead.find('\n');
    m_text.skip(line_end != std::string_view::npos ? line_end + 1 : ahead.size());
    if (line_end != std::string_view::npos) break;
  }
  return *m_end;
}

std::size_t YamlEvents::offset(const yaml_mark_t& mark) {
  if (m_file == nullptr) return 0;
  const auto text = m_file->text();
  for (; m_cursor_index < mark.index && m_cursor_offset < text.size(); ++m_cursor_index) {
    if (!m_filler.empty() && takes_filler(m_cursor_offset)) m_cursor_index += m_filler.size();
    do {
      ++m_cursor_offset;
    } while (m_cursor_offset < text.size() && !starts_character(text[m_cursor_offset]));
  }
  for (; m_cursor_index > mark.index; --m_cursor_index) {
    do {
      --m_cursor_offset;
    } while (m_cursor_offset > m_begin && !starts_character(text[m_cursor_offset]));
    if (!m_filler.empty() && takes_filler(m_cursor_offset)) m_cursor_index -= m_filler.size();
  }
  return m_cursor_offset;
}

Position YamlEvents::position(const yaml_mark_t& mark) {
  if (m_file != nullptr) return m_file->position(offset(mark));
  const auto& [line, start] = *std::prev(m_line_starts.upper_bound(mark.line));
  return {start.line + mark.line - line, (mark.line == line ? start.column : 1) + mark.column};
}

std::string_view YamlEvents::plainer_cause(const yaml_mark_t& mark) {
  if (m_file == nullptr) return {};
  const auto number = position(mark).line;
  const auto line = m_file->line(number);
  // In quotes these are plain text, as in the annotations of an alert.
  const auto is_bare = [](std::string_view text, std::string_view sign) {
    const auto at = text.find(sign);
    return at != std::string_view::npos && text.substr(0, at).find_first_of("\"'#") == std::string_view::npos;
  };
  if (is_bare(line, "{{")) return k_template;
  if (line.starts_with("```")) return "this is the fence of a Markdown code block; remove it, and the one at the end";
  // YAML takes the line above for the start of a longer text, and so finds the fault a line late.
  const auto above = m_file->line(std::max<std::size_t>(number, 2) - 1);
  if (is_bare(line, k_no_break_space) || is_bare(above, k_no_break_space))
    return "this line or the one above has a no-break space (U+00A0), as text from a web page may; use a plain space";
  if (is_kubectl_notice(m_file->line(1))) return "line 1 is a message of kubectl's; remove it";
  return {};
}

Error YamlEvents::error(const yaml_mark_t& mark, std::string_view cause) {
  const auto plainer = plainer_cause(mark);
  return m_text.error(position(mark), plainer.empty() ? cause : plainer);
}

Error YamlEvents::syntax_error() {
  const std::string_view problem = m_parser.problem != nullptr ? m_parser.problem : "out of memory";
  if (m_parser.error == YAML_READER_ERROR) {
    const auto distance =
        std::max(m_begin + m_parser.problem_offset - m_filler_bytes, m_text.offset()) - m_text.offset();
    return m_text.error(m_text.position(distance), problem);
  }
  const auto& mark = m_parser.problem_mark;
  if (m_file != nullptr && m_file->text().substr(offset(mark)).starts_with('\t')) return error(mark, k_tab);
  for (const auto& wording : k_wordings) {
    if (!problem.starts_with(wording.problem)) continue;
    return error(wording.blames_context ? m_parser.context_mark : mark, wording.cause);
  }
  return error(mark, problem);
}

}  // namespace podfit

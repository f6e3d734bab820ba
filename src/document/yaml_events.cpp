#include "document/yaml_events.hpp"

#include <algorithm>
#include <array>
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
constexpr std::string_view k_tab = "a tab is used to indent; YAML allows only spaces";
constexpr std::string_view k_template =
    "this looks like a template that was not rendered; render it first, as in `helm template CHART | podfit check -`";

struct Wording {
  std::string_view problem;  ///< How libyaml's sentence starts.
  std::string_view cause;
  bool blames_context = false;  ///< The fault is where the construct began, not where libyaml gave up.
};

constexpr std::array<Wording, 13> k_wordings = {{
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
    {"found unexpected end of stream", "this quote is never closed", true},
    {"found unexpected ':'", "put a space after this \":\", or put the text in quotes"},
}};

}  // namespace

YamlEvents::YamlEvents(TextWindow& text, const SourceFile* file) : m_text(text), m_file(file) {
  if (text.ahead(k_byte_order_mark.size()).starts_with(k_byte_order_mark)) text.skip(k_byte_order_mark.size());
  m_start = text.position();
  m_begin = m_held_from = m_cursor_offset = text.offset();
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
  const auto ahead = m_text.ahead(k_longest_piece);
  if (!ahead.starts_with(k_separator)) return false;
  const auto rest = trim(ahead.substr(k_separator.size(), ahead.find('\n') - k_separator.size()));
  if (!rest.empty() && rest[0] != '#') {
    m_fault = m_text.error(m_text.position(), "only a comment may follow \"---\" on its line");
    return true;
  }
  // As in apimachinery's YAMLReader, a separator with nothing before it is left for the parser.
  return m_text.offset() != m_begin;
}

std::string_view YamlEvents::next_piece(std::size_t most) {
  m_text.skip(std::exchange(m_piece_size, 0));
  if (m_end) return {};
  if (m_file == nullptr && m_text.offset() - m_held_from > k_most_bytes)
    m_fault = m_text.error(m_text.position(), past_size_limit("the object that reaches here"));
  if (m_fault || m_text.ahead(1).empty() || (m_at_line_start && at_separator())) {
    m_end = m_text.offset();
    // kubectl ends the last line, which shows in a block scalar.
    return m_at_line_start ? "" : "\n";
  }
  auto piece = m_text.ahead().substr(0, most);
  const auto line_end = piece.find('\n');
  m_at_line_start = line_end != std::string_view::npos;
  m_piece_size = m_at_line_start ? line_end + 1 : piece.size();
  return piece.substr(0, m_piece_size);
}

Result<> YamlEvents::advance() {
  yaml_event_delete(&m_event);
  const bool parsed = yaml_parser_parse(&m_parser, &m_event) != 0;
  if (m_fault) return fail(*m_fault);
  if (!parsed) return fail(syntax_error());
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
    do {
      ++m_cursor_offset;
    } while (m_cursor_offset < text.size() && !starts_character(text[m_cursor_offset]));
  }
  for (; m_cursor_index > mark.index; --m_cursor_index) {
    do {
      --m_cursor_offset;
    } while (m_cursor_offset > m_begin && !starts_character(text[m_cursor_offset]));
  }
  return m_cursor_offset;
}

Position YamlEvents::position(const yaml_mark_t& mark) {
  if (m_file != nullptr) return m_file->position(offset(mark));
  return {m_start.line + mark.line, (mark.line == 0 ? m_start.column : 1) + mark.column};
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
    const auto distance = std::max(m_begin + m_parser.problem_offset, m_text.offset()) - m_text.offset();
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

#pragma once

#include <yaml.h>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/span.hpp"
#include "document/text_window.hpp"

namespace podfit {

inline constexpr std::string_view k_unended_tag =
    "text that starts with \"!\" is a tag, which needs a space before \",\", \"[\" or \"]\"; or put it in quotes";

/// YAML 1.1 also ends a line at a lone CR, U+0085, U+2028 and U+2029. Where the first of them ends, or `k_nowhere`.
std::size_t after_rare_line_break(std::string_view text, std::size_t from = 0);

/// libyaml's events for the text up to the next `---` line. kubectl splits a file at those lines before it parses,
/// even inside a quoted string, and so does this.
class YamlEvents {
 public:
  /// `file` is what `text` looks at, or null if the text is streamed and no spans are wanted.
  YamlEvents(TextWindow& text, const SourceFile* file);
  ~YamlEvents();
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;

  /// Moves to the next event.
  Result<> advance();
  const yaml_event_t& event() const { return m_event; }
  /// Where the last `advance` arrived, or failed.
  yaml_mark_t mark() const;
  /// Says that nothing read so far is still held. A streamed text may run for the size limit between two calls.
  void release() { m_held_from = m_text.offset(); }
  /// Leaves the window after the separator, however much was parsed. Returns the offset at which the text ends.
  Result<std::size_t> finish();

  /// In bytes from the start of the file; zero for a streamed text. It is cheap for a mark near the last one.
  std::size_t offset(const yaml_mark_t& mark);
  Position position(const yaml_mark_t& mark);
  /// Where the text shows a plainer cause, such as a template that was not rendered, that is named instead.
  Error error(const yaml_mark_t& mark, std::string_view cause);

 private:
  /// The next line, or at most `most` bytes of it; empty at the end of the document.
  std::string_view next_piece(std::size_t most);
  bool at_separator();
  void note_rare_line_breaks();
  /// kubectl knows the escape `\'`, and libyaml does not. So a filler such as `ufdd0`, which the document does not
  /// hold, is put between the two. In double quotes it reads as one character and elsewhere as itself, and either is
  /// taken out of the scalar again. A streamed text gets none: kubectl never writes this escape.
  void choose_filler();
  bool takes_filler(std::size_t offset) const;
  void remove_filler();
  std::string_view plainer_cause(const yaml_mark_t& mark);
  Error syntax_error();

  TextWindow& m_text;
  const SourceFile* m_file;
  yaml_parser_t m_parser{};
  yaml_event_t m_event{};
  /// Where lines start, by libyaml's numbers: the first, and in a streamed text those after a rare line break.
  std::map<std::size_t, Position> m_line_starts;
  std::size_t m_begin = 0;
  std::optional<std::size_t> m_end;
  std::size_t m_held_from = 0;
  std::optional<Error> m_fault;  ///< In the text itself, before libyaml saw it.
  std::size_t m_piece_size = 0;  ///< The last piece stays in the window, so that a fault in it can be placed.
  bool m_at_line_start = true;
  std::string m_filler;
  std::string m_filler_character;
  bool m_owes_filler = false;
  std::size_t m_filler_bytes = 0;  ///< What libyaml was given beyond the text.
  /// libyaml counts characters. These are the same place, as it counts and in bytes.
  std::size_t m_cursor_index = 0;
  std::size_t m_cursor_offset = 0;
};

}  // namespace podfit

#include "source/helm/outline.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/limits.hpp"
#include "document/scalar.hpp"

namespace podfit::helm {
namespace {

/// A line of a sketch, in which each piece that is not literal is one `k_any`.
struct Line {
  struct Cell {
    const Piece* piece;
    std::uint32_t offset;
  };
  std::string text;
  std::vector<Cell> cells;
};

/// Part of a line.
struct Range {
  std::size_t begin;
  std::size_t end;

  bool empty() const { return begin >= end; }
};

void expand(const Piece& fill, std::vector<Outline>& children) {
  const auto& datum = fill.data.front();
  const auto add = [&](const Path::value_type& step) {
    const auto* key = std::get_if<std::string>(&step);
    Outline child{.is_item = key == nullptr,
                  .key = key != nullptr ? *key : "",
                  .datum = datum.child(step),
                  .place = fill.place,
                  .is_doubtful = fill.is_doubtful,
                  .is_from_fill = true};
    children.push_back(std::move(child));
  };
  for (const auto& member : datum.value.members()) add(member.key);
  for (std::size_t index = 0; index < datum.value.items().size(); ++index) add(index);
}

/// What holds one fill and nothing else is that fill.
void settle(Outline& outline) {
  std::ranges::for_each(outline.children, settle);
  if (outline.fills.size() == 1 && outline.holes.empty() && outline.shape.empty() &&
      std::ranges::all_of(outline.children, &Outline::is_from_fill)) {
    outline.datum = outline.fills.front();
  }
}

class Reader {
 public:
  std::vector<Outline> run(const Sketch& sketch) {
    start_document();
    for (const auto& piece : sketch) {
      if (piece.text == "\n") {
        read_line();
        continue;
      }
      const auto text = piece.kind == Piece::Kind::Literal ? piece.text : std::string_view(&k_any, 1);
      m_line.text += text;
      for (std::uint32_t offset = 0; offset < text.size(); ++offset) m_line.cells.push_back({&piece, offset});
    }
    read_line();
    std::ranges::for_each(m_documents, settle);
    return std::move(m_documents);
  }

 private:
  struct Open {
    Outline* outline;
    std::ptrdiff_t column;
    bool is_block_scalar = false;
  };

  void start_document() { m_open = {{&m_documents.emplace_back(), -1}}; }

  std::string_view text_of(Range range) const {
    return std::string_view(m_line.text).substr(range.begin, range.end - range.begin);
  }

  Range trimmed(Range range) const {
    const auto is_blank = [&](std::size_t at) { return std::string_view(" \t\r").find(m_line.text[at]) != k_nowhere; };
    while (!range.empty() && is_blank(range.begin)) ++range.begin;
    while (!range.empty() && is_blank(range.end - 1)) --range.end;
    return range;
  }

  /// The first place outside quotes and brackets where `is_wanted` holds, or the end.
  template <class Test>
  std::size_t find(Range range, Test is_wanted) const {
    const auto& text = m_line.text;
    int depth = 0;
    for (auto at = range.begin; at < range.end; ++at) {
      const bool starts = at == range.begin || std::string_view(" [{,").find(text[at - 1]) != k_nowhere;
      if (starts && (text[at] == '"' || text[at] == '\'')) {
        const char mark = text[at++];
        while (at < range.end && text[at] != mark) at += mark == '"' && text[at] == '\\' ? 2 : 1;
      } else if (starts && (text[at] == '[' || text[at] == '{')) {
        ++depth;
      } else if (depth > 0) {
        depth -= text[at] == ']' || text[at] == '}' ? 1 : 0;
      } else if (is_wanted(at)) {
        return at;
      }
    }
    return range.end;
  }

  std::size_t find_colon(Range range) const {
    return find(range, [&](std::size_t at) {
      return m_line.text[at] == ':' && (at + 1 == range.end || m_line.text[at + 1] == ' ');
    });
  }

  void read_line() {
    auto range = trimmed({0, m_line.text.size()});
    const auto column = static_cast<std::ptrdiff_t>(range.begin);
    if (m_open.back().is_block_scalar && column > m_open.back().column) {
      add_to_block_scalar(range);
    } else if (m_line.text.starts_with("---")) {
      start_document();
    } else {
      range.end = find(range, [&](std::size_t at) {
        return m_line.text[at] == '#' && (at == range.begin || m_line.text[at - 1] == ' ');
      });
      read_entries(trimmed(range));
    }
    m_line.text.clear();
    m_line.cells.clear();
  }

  void add_to_block_scalar(Range range) {
    auto& outline = *m_open.back().outline;
    add_inputs(range, outline);
    if (range.empty()) return;
    const auto end = spans_of(range).first;
    if (outline.written != outline.place || end.file != outline.place.file || end.end < outline.place.end) return;
    outline.written.end = outline.place.end = end.end;
  }

  void read_entries(Range range) {
    while (!range.empty() && m_open.size() < k_most_depth) {
      const auto column = static_cast<std::ptrdiff_t>(range.begin);
      const auto text = text_of(range);
      const bool is_item = text == "-" || text.starts_with("- ");
      const auto colon = is_item ? range.end : find_colon(range);
      const bool is_entry = is_item || colon != range.end;
      const auto& piece = *m_line.cells[range.begin].piece;
      // A list may stand in the column of its key.
      const bool may_be_list = is_item || (piece.kind == Piece::Kind::Tree && !piece.data.front().value.is_object());
      for (; m_open.back().column >= column; m_open.pop_back()) {
        const auto& last = *m_open.back().outline;
        const bool takes_list = m_open.back().column == column && !last.is_item && last.shape.empty() &&
                                (last.children.empty() || last.children.front().is_item);
        if (takes_list && (may_be_list || (!is_entry && piece.kind != Piece::Kind::Tree))) break;
      }
      auto& parent = *m_open.back().outline;
      if (!parent.place) parent.place = spans_of(range).first;
      if (!is_entry) return add_loose(range, parent);

      auto& child = parent.children.emplace_back(entry(range, is_item ? Range{0, 0} : Range{range.begin, colon}));
      m_open.push_back({&child, column});
      range = trimmed({is_item ? range.begin + 1 : colon + 1, range.end});
      if (!is_item || find_colon(range) == range.end) {
        if (is_item && text_of(range).starts_with("- ")) continue;
        m_open.back().is_block_scalar = !range.empty() && (text_of(range)[0] == '|' || text_of(range)[0] == '>');
        return set_value(range, child, m_open.size());
      }
    }
  }

  /// Where the range stands in the template, and where it is written.
  std::pair<Span, Span> spans_of(Range range) const {
    const auto [piece, offset] = m_line.cells[range.begin];
    if (piece->kind != Piece::Kind::Literal && piece->place != piece->written) return {piece->place, {}};
    auto written = piece->written;
    if (!written) return {piece->place, {}};
    written.begin += offset;
    const auto line = written.file->line(written.file->position(written.begin).line);
    const auto line_end = static_cast<std::uint32_t>(line.data() + line.size() - written.file->text().data());
    const auto [last, last_offset] = m_line.cells[range.end - 1];
    const bool is_own = last->kind == Piece::Kind::Literal && last->place == last->written;
    const auto end = is_own ? last->place.begin + last_offset + 1 : last->place.end;
    const bool is_direct = piece->place == piece->written;
    written.end = is_direct && end > written.begin ? std::min(end, line_end) : line_end;
    return {is_direct ? written : piece->place, written};
  }

  Outline entry(Range range, Range key) const {
    const auto& piece = *m_line.cells[range.begin].piece;
    const auto [place, written] = spans_of(range);
    return {.is_item = key.empty(),
            .key = guess_of(unquoted(trimmed(key))),
            .written = written,
            .place = place,
            .block = piece.block,
            .is_doubtful = piece.is_doubtful};
  }

  Range unquoted(Range range) const {
    const auto text = text_of(range);
    const bool is_quoted = text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
    return is_quoted ? Range{range.begin + 1, range.end - 1} : range;
  }

  std::string guess_of(Range range) const {
    std::string guess;
    for (auto at = range.begin; at < range.end; ++at) {
      const auto& piece = *m_line.cells[at].piece;
      guess += piece.kind == Piece::Kind::Scalar ? piece.data.front().value.text() : text_of({at, at + 1});
    }
    return guess;
  }

  void add_inputs(Range range, Outline& outline) const {
    for (auto at = range.begin; at < range.end; ++at) {
      for (const auto& datum : m_line.cells[at].piece->data) {
        if (datum.key && !datum.is_fallback) outline.inputs.push_back(datum);
      }
    }
  }

  /// A line with neither key nor dash.
  void add_loose(Range range, Outline& parent) {
    for (auto at = range.begin; at < range.end; ++at) {
      const auto& piece = *m_line.cells[at].piece;
      if (piece.kind == Piece::Kind::Literal) {
        if (m_line.text[at] != ' ' && !parent.shape.empty()) parent.shape = parent.guess = k_any;
      } else if (piece.kind != Piece::Kind::Tree) {
        parent.holes.push_back(piece.place);
        add_inputs({at, at + 1}, parent);
      } else if (const auto& datum = piece.data.front();
                 !datum.key || std::ranges::count(parent.fills, datum.key, &Datum::key) == 0) {
        parent.fills.push_back(datum);
        parent.last_fill = piece.place;
        expand(piece, parent.children);
      }
    }
  }

  void set_value(Range range, Outline& outline, std::size_t depth) {
    if (range.empty()) return;
    const auto whole = text_of(range);
    if (m_line.cells[range.begin].piece->kind == Piece::Kind::Tree && whole.find_first_not_of(k_any) == k_nowhere)
      return add_loose(range, outline);
    const bool is_flow = (whole[0] == '{' && whole.back() == '}') || (whole[0] == '[' && whole.back() == ']');
    if (is_flow && depth < k_most_depth) return add_flow({range.begin + 1, range.end - 1}, outline, depth);

    const auto content = unquoted(range);
    const auto text = text_of(content);
    const bool is_plain = text.size() == whole.size();
    const bool is_opaque = is_plain ? std::string_view("|>[{&*!\"'").find(text[0]) != k_nowhere
                                    : text.find_first_of(whole[0] == '"' ? "\\" : "'") != k_nowhere;
    outline.shape = is_opaque ? std::string(1, k_any) : std::string(text);
    outline.guess = is_opaque ? outline.shape : guess_of(content);
    if (is_plain && outline.shape.find(k_any) == k_nowhere) outline.shape = outline.guess = resolve_plain(text).text;
    if (text.size() == 1 && m_line.cells[content.begin].piece->kind == Piece::Kind::Scalar) {
      outline.datum = m_line.cells[content.begin].piece->data.front();
    } else {
      add_inputs(content, outline);
    }
  }

  void add_flow(Range range, Outline& outline, std::size_t depth) {
    const bool is_mapping = m_line.text[range.begin - 1] == '{';
    while (!range.empty()) {
      const auto comma = find(range, [&](std::size_t at) { return m_line.text[at] == ','; });
      const auto part = trimmed({range.begin, comma});
      range.begin = comma + 1;
      const auto colon = find_colon(part);
      if (part.empty() || is_mapping != (colon != part.end)) continue;
      auto& child = outline.children.emplace_back(entry(part, is_mapping ? Range{part.begin, colon} : Range{0, 0}));
      child.written = {};
      set_value(is_mapping ? trimmed({colon + 1, part.end}) : part, child, depth + 1);
    }
  }

  Line m_line;
  std::vector<Outline> m_documents;
  std::vector<Open> m_open;  ///< From the document down to the last entry.
};

}  // namespace

std::vector<Outline> outlines_of(const Sketch& sketch) { return Reader().run(sketch); }

}  // namespace podfit::helm

#include "document/flow_entries.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace podfit {
namespace {

/// The text around an entry.
struct Margins {
  std::string_view above;   ///< Comments and blank lines before it, up to the last line ending.
  std::string_view lead;    ///< That line ending if there is one, and the spaces before the entry.
  std::string_view pause;   ///< Between the entry and its comma.
  std::string_view remark;  ///< The rest of its line, if no entry or bracket is on that.
  bool has_comma = false;
};

bool breaks_line(std::string_view text) { return text.find('\n') != k_nowhere; }

/// One for each entry, and a last one whose `above` and `lead` come before the closing bracket.
std::vector<Margins> margins_of(std::string_view text, const Layout& collection) {
  std::vector<Margins> all;
  auto at = collection.content + 1;
  const auto open = [&](std::size_t entry) -> Margins& {
    const auto gap = text.substr(at, entry - at);
    auto last_break = breaks_line(gap) ? gap.rfind('\n') : 0;
    if (last_break > 0 && gap[last_break - 1] == '\r') --last_break;
    return all.emplace_back(Margins{gap.substr(0, last_break), gap.substr(last_break), {}, {}});
  };
  for (const auto& entry : collection.children) {
    auto& margins = open(entry.entry);
    at = entry.end;
    if (const auto comma = skip_blank(text, at); text[comma] == ',') {
      margins.pause = text.substr(at, comma - at);
      margins.has_comma = true;
      at = comma + 1;
    }
    if (breaks_line(text.substr(at, skip_blank(text, at) - at)))
      margins.remark = text.substr(at, line_end(text, at) - at);
    at += margins.remark.size();
  }
  open(collection.end - 1);
  return all;
}

/// Makes sure that nothing is swallowed by a comment before it.
class FlowText {
 public:
  explicit FlowText(std::string line_break) : m_line_break(std::move(line_break)) {}

  void add(std::string_view text) {
    if (text.empty()) return;
    if (std::exchange(m_in_comment, false) && text[0] != '\r' && text[0] != '\n') m_text += m_line_break;
    m_text += text;
  }

  void add_margin(std::string_view text) {
    add(text);
    if (text.find('#', text.rfind('\n') + 1) != k_nowhere) m_in_comment = true;
  }

  std::string finish() && { return std::move(m_text); }

 private:
  std::string m_line_break;
  std::string m_text;
  bool m_in_comment = false;
};

}  // namespace

std::optional<std::string_view> entry_indentation(std::string_view text, const Layout& collection) {
  for (const auto& entry : collection.children) {
    if (starts_line(text, entry.entry)) return indentation(text, entry.entry);
  }
  return std::nullopt;
}

std::string join_flow_entries(const WrittenDocument& document, const Layout& collection,
                              std::span<const FlowEntry> entries, bool keeps_comments) {
  const auto text = document.text();
  const auto all = margins_of(text, collection);
  const auto indent = entry_indentation(text, collection);
  const auto line_break = document.style.newline + std::string(indent.value_or(""));
  const bool ends_with_comma = all[all.size() - 2].has_comma;
  std::string_view separator = document.style.is_compact ? "" : " ";
  if (collection.children.size() > 1) separator = all[1].lead;
  if (indent) separator = line_break;

  FlowText out(line_break);
  out.add(text.substr(collection.content, 1));
  auto left = std::ranges::count_if(entries, [](const FlowEntry& entry) { return entry.text.has_value(); });
  // A comment beside the opening bracket stays there, whatever comes first now.
  const auto opening = all[0].above.substr(0, line_end(all[0].above, 0));
  if (keeps_comments) out.add_margin(opening);
  // The next entry takes the place of one that opened the collection or a line.
  std::optional<std::string_view> vacant = all[0].lead;
  for (const auto& [node, written] : entries) {
    Margins margins{{}, separator, {}, {}};
    if (node != nullptr) margins = all[static_cast<std::size_t>(node - collection.children.data())];
    if (node == collection.children.data()) {
      margins.above.remove_prefix(opening.size());
      if (!breaks_line(margins.lead)) margins.lead = vacant.value_or(separator);
    }
    if (keeps_comments) out.add_margin(margins.above);
    if (!written) {
      if (breaks_line(margins.lead)) {
        vacant = margins.lead;
      } else if (keeps_comments && !vacant) {
        out.add_margin(margins.remark);
      }
      continue;
    }
    const bool has_own_line = node != nullptr && breaks_line(margins.lead);
    out.add(has_own_line ? margins.lead : vacant.value_or(margins.lead));
    vacant.reset();
    out.add(*written);
    out.add(margins.pause);
    if (--left > 0 || ends_with_comma) out.add(",");
    out.add_margin(margins.remark);
  }
  if (keeps_comments) out.add_margin(all.back().above);
  out.add(all.back().lead);
  out.add(text.substr(collection.end - 1, 1));
  return std::move(out).finish();
}

}  // namespace podfit

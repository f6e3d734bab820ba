#include "document/diff.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/hunks.hpp"
#include "document/line_diff.hpp"

namespace podfit {
namespace {

/// An empty range is named by the line before it.
std::string range(std::size_t first, std::size_t count) {
  if (count == 1) return std::to_string(first);
  return std::to_string(count == 0 ? first - 1 : first) + ',' + std::to_string(count);
}

void append_lines(char sign, std::span<const std::string_view> lines, std::size_t begin, std::size_t end,
                  std::string& out) {
  for (const auto line : lines.subspan(begin, end - begin)) {
    out.append(1, sign).append(line);
    if (!line.ends_with('\n')) out += "\n\\ No newline at end of file\n";
  }
}

/// `-3,2` or `+3` of a hunk's header.
struct HunkRange {
  std::int64_t first = 0;
  std::int64_t count = -1;

  explicit HunkRange(std::string_view written) {
    const auto parts = split(written.substr(std::min<std::size_t>(1, written.size())), ',');
    if (parts.empty()) return;
    count = parts.size() > 1 ? parse_integer(parts[1]).value_or(-1) : 1;
    first = parse_integer(parts[0]).value_or(-1) + (count == 0 ? 1 : 0);
  }
};

/// Takes one hunk off the front of `lines`. Its counts tell where it ends, since a removed line may look like a header.
bool take_hunk(std::span<const std::string_view>& lines, const std::string& file, std::vector<LineEdit>& edits) {
  const auto header = split(lines.front(), ' ');
  if (header.size() < 4 || header[0] != "@@") return false;
  HunkRange old_lines(header[1]);
  HunkRange new_lines(header[2]);
  lines = lines.subspan(1);
  for (bool is_open = false; old_lines.count > 0 || new_lines.count > 0;) {
    if (lines.empty() || old_lines.first < 1) return false;
    const char sign = lines.front().front();
    auto text = lines.front().substr(1);
    lines = lines.subspan(1);
    if (!lines.empty() && lines.front().starts_with('\\')) {
      text.remove_suffix(std::min<std::size_t>(1, text.size()));
      lines = lines.subspan(1);
    }
    if (sign != ' ' && !is_open) edits.push_back({file, static_cast<std::size_t>(old_lines.first)});
    is_open = sign != ' ';
    if (is_open) (sign == '-' ? edits.back().old_text : edits.back().new_text) += text;
    if (sign != '-') --new_lines.count;
    if (sign == '+') continue;
    --old_lines.count;
    ++old_lines.first;
  }
  return old_lines.count == 0 && new_lines.count == 0;
}

}  // namespace

std::vector<LineEdit> line_edits(std::string_view diff) {
  const auto all = split_lines(diff);
  std::vector<LineEdit> edits;
  std::string file;
  for (std::span<const std::string_view> lines = all; !lines.empty();) {
    if (lines.size() > 1 && lines[0].starts_with("--- ") && lines[1].starts_with("+++ ")) {
      file = lines[0].substr(4, lines[0].size() - 5);
      lines = lines.subspan(2);
    } else if (file.empty() || !take_hunk(lines, file, edits)) {
      return {};
    }
  }
  return edits;
}

std::string diff_excerpts(Excerpt before, Excerpt after, std::size_t context) {
  const auto old_lines = split_lines(before.text);
  const auto new_lines = split_lines(after.text);
  const auto changes = changed_lines(old_lines, new_lines);
  context = std::min(context, old_lines.size());
  std::string out;
  for (auto first = changes.begin(); first != changes.end();) {
    auto last = first;
    while (last + 1 != changes.end() && (last + 1)->old_begin - last->old_end <= 2 * context) ++last;
    const auto above = std::min(context, first->old_begin);
    const auto below = std::min(context, old_lines.size() - last->old_end);
    auto at = first->old_begin - above;
    const auto new_at = first->new_begin - above;
    out += "@@ -" + range(before.first_line + at, last->old_end + below - at);
    out += " +" + range(after.first_line + new_at, last->new_end + below - new_at) + " @@\n";
    for (; first <= last; ++first) {
      append_lines(' ', old_lines, at, first->old_begin, out);
      append_lines('-', old_lines, first->old_begin, first->old_end, out);
      append_lines('+', new_lines, first->new_begin, first->new_end, out);
      at = first->old_end;
    }
    append_lines(' ', old_lines, at, at + below, out);
  }
  return out;
}

std::string diff_hunks(std::string_view before, std::string_view after, std::size_t context, std::size_t first_line) {
  return diff_excerpts({before, first_line}, {after, first_line}, context);
}

}  // namespace podfit

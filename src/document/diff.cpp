#include "document/diff.hpp"

#include <algorithm>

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

}  // namespace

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

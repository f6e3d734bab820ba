#include "document/diff.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/span.hpp"
#include "base/text.hpp"
#include "document/line_diff.hpp"
#include "support/property.hpp"

namespace podfit {
namespace {

std::ptrdiff_t count_lines(std::string_view hunks, char sign) {
  return std::ranges::count_if(split_lines(hunks), [&](std::string_view line) { return line[0] == sign; });
}

TEST(Diff, IsEmptyForEqualTexts) { EXPECT_EQ(diff_hunks("a\nb", "a\nb", 3), ""); }

TEST(Diff, JoinsChangesWhoseContextsTouch) {
  EXPECT_EQ(diff_hunks("a\nb\nc\nd\n", "A\nb\nc\nD\n", 1), "@@ -1,4 +1,4 @@\n-a\n+A\n b\n c\n-d\n+D\n");
  EXPECT_EQ(diff_hunks("a\nb\nc\nd\ne\n", "b\nc\nd\nE\n", 1, 10),
            "@@ -10,2 +10 @@\n-a\n b\n@@ -13,2 +12,2 @@\n d\n-e\n+E\n");
}

TEST(Diff, NamesAnEmptyRangeByTheLineBeforeIt) {
  EXPECT_EQ(diff_hunks("", "a\n", 3), "@@ -0,0 +1 @@\n+a\n");
  EXPECT_EQ(diff_hunks("a\nb\n", "a\n", 0), "@@ -2 +1,0 @@\n-b\n");
}

TEST(Diff, MarksAMissingFinalNewline) {
  EXPECT_EQ(diff_hunks("a", "a\nb", 3),
            "@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n\\ No newline at end of file\n");
}

TEST(Diff, FindsManyScatteredChangesInALargeText) {
  for (const int distinct_lines : {7, 100'000}) {
    std::string before;
    std::string after;
    for (int line = 0; line < 100'000; ++line) {
      const auto text = std::to_string(line % distinct_lines) + '\n';
      before += text;
      after += line % 20 == 10 ? "changed\n" : text;
    }
    const auto hunks = diff_hunks(before, after, 0);
    EXPECT_EQ(count_lines(hunks, '-'), 5000);
    EXPECT_EQ(count_lines(hunks, '+'), 5000);
  }
}

TEST(Diff, ItsChangesTurnOneTextIntoTheOther) {
  check_property([] {
    const auto lines =
        rc::gen::scale(4, rc::gen::container<std::vector<std::string>>(rc::gen::map(
                              rc::gen::inRange(0, 60), [](int number) { return std::to_string(number); })));
    const auto old_lines = *lines;
    const auto new_lines = *lines;
    const std::vector<std::string_view> before(old_lines.begin(), old_lines.end());
    const std::vector<std::string_view> after(new_lines.begin(), new_lines.end());
    std::vector<std::string_view> patched;
    std::size_t at = 0;
    for (const auto& change : changed_lines(before, after)) {
      while (at < change.old_begin) patched.push_back(before[at++]);
      RC_ASSERT(patched.size() == change.new_begin);
      while (patched.size() < change.new_end) patched.push_back(after[patched.size()]);
      at = change.old_end;
    }
    while (at < before.size()) patched.push_back(before[at++]);
    RC_ASSERT(std::ranges::equal(patched, after));
  });
}

TEST(Diff, ItsHunksAreReadBackAsEdits) {
  check_property([] {
    const auto pieces = rc::gen::container<std::vector<std::string>>(
        rc::gen::element<std::string>("a\n", "b\r\n", "\n", "-- f\n", "++ f\n", "@@ -1 +1 @@\n", "\\ c\n", "d"));
    const SourceFile before("f", join(*pieces, ""));
    const auto after = join(*pieces, "");
    const auto edits = line_edits("--- f\n+++ f\n" + diff_hunks(before.text(), after, *rc::gen::inRange(0U, 3U)));
    std::string text(before.text());
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
      RC_ASSERT(edit->file == "f");
      RC_ASSERT(before.text().substr(before.line_start(edit->first_line)).starts_with(edit->old_text));
      text.replace(before.line_start(edit->first_line), edit->old_text.size(), edit->new_text);
    }
    RC_ASSERT(text == after);
  });
}

TEST(Diff, OneThatIsCutShortHasNoEdits) { EXPECT_TRUE(line_edits("--- f\n+++ f\n@@ -1,2 +1 @@\n-a\n+b\n").empty()); }

}  // namespace
}  // namespace podfit

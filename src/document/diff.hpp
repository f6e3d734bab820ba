#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podfit {

/// The hunks of a unified diff, with `context` lines around each change and no file header. Empty if the texts are
/// equal. `first_line` is the number of the line that both texts start at.
std::string diff_hunks(std::string_view before, std::string_view after, std::size_t context,
                       std::size_t first_line = 1);

/// Whole lines of a file, and the text that takes their place.
struct LineEdit {
  std::string file;
  std::size_t first_line = 1;
  std::string old_text = {};  ///< Empty if `new_text` is put in before that line.
  std::string new_text = {};
};

/// The edits of files' hunks, each under `--- file` and `+++ file`, in order. Nothing if `diff` is not of that form.
std::vector<LineEdit> line_edits(std::string_view diff);

}  // namespace podfit

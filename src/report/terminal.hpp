#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace podfit {

/// `text` with each character that could steer a terminal, or reorder what it shows, made visible. Tabs become spaces.
std::string printable(std::string_view text);

/// The same for each line, whose endings stay.
std::string printable_lines(std::string_view text);

/// A message of several lines, such as a webhook's, as one paragraph.
std::string flowed(std::string_view text);

/// How many columns printable text takes.
std::size_t display_width(std::string_view text);

/// The words of printable text, in lines of at most `width` columns, each with its line break.
std::string wrapped(std::string_view text, std::size_t width);

/// Lines of aligned cells, each made printable.
std::string table(const std::vector<std::vector<std::string>>& rows, std::size_t indent);

enum class Style { Plain, Bold, Dim, Red, Yellow, Cyan, Green };

/// `text` must be printable.
std::string styled(std::string_view text, Style style, bool colour);

}  // namespace podfit

#pragma once

#include <string>
#include <string_view>

namespace podfit {

// Each takes printable text, and gives markup that shows it as it is.

/// For an element or a quoted attribute, in XML or HTML.
std::string xml_text(std::string_view text);

/// Code is the only Markdown in which a host makes no link, mention or emoji. `text` is one line.
std::string code_span(std::string_view text);
std::string code_block(std::string_view language, std::string_view text);

/// `text` with nothing in it that GitHub's runner would take from a log for a command. JSON keeps its meaning.
std::string without_workflow_commands(std::string_view text);

}  // namespace podfit

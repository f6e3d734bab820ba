#include "report/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace podfit {
namespace {

/// Longer than any run of backticks in `text`, so that nothing in there closes it.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  return std::string(shortest, '`');  // NOLINT(modernize-return-braced-init-list)
}

/// Parsers differ on a long fence, and GitHub's counts only so many of its backticks.
std::string with_short_runs(std::string_view text) { return replace_all(text, "````````", "```````\\u0060"); }

}  // namespace

std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : text) {
    switch (c) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      default:
        out += c;
    }
  }
  // XML has no way to write these two.
  return replace_all(replace_all(out, "\xEF\xBF\xBE", "\\ufffe"), "\xEF\xBF\xBF", "\\uffff");
}

std::string code_span(std::string_view text) {
  if (trim(text).empty()) return {};
  const auto shown = with_short_runs(text);
  const auto fence = fence_for(shown, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", shown);
}

std::string code_block(std::string_view language, std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
  const auto shown = with_short_runs(text.substr(0, text.find_last_not_of('\n') + 1));
  return shown.empty() ? "" : fmt::format("{0}{1}\n{2}\n{0}\n\n", fence_for(shown, 3), language, shown);
}

std::string without_workflow_commands(std::string_view text) {
  // The old form counts anywhere in a line, and the new one after any white space, Unicode's too.
  const auto may_be_space = [](char c) { return static_cast<unsigned char>(c) <= ' ' || (c & 0x80) != 0; };
  std::string out;
  out.reserve(text.size());
  for (auto at = text.find("::"); at != k_nowhere; at = text.find("::")) {
    out += text.substr(0, at);
    const auto last = std::find_if(out.rbegin(), out.rend(), [&](char c) { return c == '\n' || !may_be_space(c); });
    out += last == out.rend() || *last == '\n' ? "\\u003a:" : "::";
    text.remove_prefix(at + 2);
  }
  return replace_all(out.append(text), "##[", "##\\u005b");
}

}  // namespace podfit

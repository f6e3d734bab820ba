#include "report/text_finding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/excerpt.hpp"
#include "report/report.hpp"
#include "report/terminal.hpp"

namespace podfit {
namespace {

constexpr std::size_t k_most_labels = 6;

Style style_of(Severity severity) {
  return severity == Severity::Error ? Style::Red : (severity == Severity::Warning ? Style::Yellow : Style::Cyan);
}

std::string excerpts(const Finding& finding, bool colour) {
  const auto labels = std::span(finding.labels).first(std::min(finding.labels.size(), k_most_labels));
  std::size_t gutter = 2;
  for (const auto& label : labels) {
    if (label.span) gutter = std::max(gutter, std::to_string(label.span.file->position(label.span.begin).line).size());
  }
  const auto margin = [&](std::string_view number, std::string_view rule) {
    return styled(fmt::format("{:>{}} {}", number, gutter, rule), Style::Dim, colour);
  };
  std::string out;
  const SourceFile* file = nullptr;
  for (const auto& [span, text] : labels) {
    if (!span) continue;
    const bool is_first = file == nullptr;
    if (span.file != file) out += fmt::format("{} {}\n", margin("", "┌─"), printable(to_string(span)));
    file = span.file;
    const Excerpt excerpt(span);
    const std::string marks(std::max<std::size_t>(display_width(excerpt.marked), 1), is_first ? '^' : '-');
    out += fmt::format("{} {}{}{}\n", margin(std::to_string(file->position(span.begin).line), "│"), excerpt.before,
                       excerpt.marked, excerpt.after);
    out += fmt::format("{} {:{}}{}\n", margin("", "│"), "", display_width(excerpt.before),
                       styled(text.empty() ? marks : marks + ' ' + printable(text),
                              is_first ? style_of(finding.severity) : Style::Dim, colour));
  }
  return out;
}

std::string plain_block(std::string_view text) {
  std::string out;
  for (const auto line : split(text, '\n')) {
    if (!line.empty()) out += fmt::format("      {}\n", printable(line));
  }
  return out;
}

}  // namespace

std::string diff_text(std::string_view diff, std::size_t indent, bool colour) {
  std::string out;
  for (auto line : split(diff, '\n')) {
    if (line.empty()) continue;
    if (line.ends_with('\r')) line.remove_suffix(1);
    const bool is_header = line.starts_with("--- ") || line.starts_with("+++ ") || line.starts_with('@');
    const auto style =
        is_header ? Style::Dim
                  : (line.starts_with('+') ? Style::Green : (line.starts_with('-') ? Style::Red : Style::Plain));
    out.append(indent, ' ').append(styled(printable(line), style, colour)) += '\n';
  }
  return out;
}

std::string fix_text(const Fix& fix, std::string_view heading, bool colour) {
  auto out = fmt::format("  {} {} ({})\n",
                         styled(fmt::format("{}{}:", heading, fix.safe ? "" : " (unsafe)"), Style::Green, colour),
                         printable(fix.title), fix.result);
  if (!fix.risk.empty()) out += fmt::format("    risk: {}\n", printable(fix.risk));
  if (!fix.obstacle.empty()) out += fmt::format("    make this edit by hand: {}\n", printable(fix.obstacle));
  // One line names the file, and no line of minified JSON may flood the screen.
  constexpr std::size_t k_widest = 400;
  for (const auto line : split(fix.diff, '\n')) {
    if (line.starts_with("+++ ")) continue;
    out += diff_text(line.size() > k_widest ? std::string(line.substr(0, character_boundary(line, k_widest))) + "…"
                                            : std::string(line),
                     4, colour);
  }
  if (!fix.patch.empty()) out += "    add this:\n" + plain_block(fix.patch);
  if (!fix.commands.empty()) out += "    it needs you to run:\n";
  for (const auto& command : fix.commands) out += fmt::format("      {}\n", printable(command));
  if (!fix.manifest.empty()) out += "    and apply:\n" + diff_text(fix.manifest, 6, false);
  return out;
}

std::string finding_text(const Finding& finding, bool colour) {
  const auto out = fmt::format(
      "{}: {}\n",
      styled(fmt::format("{}[{}]", to_string(finding.severity), finding.rule), style_of(finding.severity), colour),
      styled(printable(flowed(finding.message)), Style::Bold, colour));
  return out + excerpts(finding, colour) + explanation_text(finding, colour);
}

std::string explanation_text(const Finding& finding, bool colour) {
  std::string out;
  for (const auto& detail : finding.details) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(detail.rows.size());
    for (const auto& [subject, text] : detail.rows) rows.push_back({subject, flowed(text)});
    if (detail.text.empty() && rows.empty()) continue;
    out += detail.text.empty() ? "\n" : fmt::format("\n  {}\n", printable(flowed(detail.text)));
    if (!rows.empty() && !detail.text.empty() && !detail.text.ends_with(':')) out += '\n';
    out += table(rows, 4);
  }
  for (const auto& fix : finding.fixes)
    out += '\n' + fix_text(fix, &fix == finding.fixes.data() ? "fix" : "or fix", colour);
  if (!finding.help.empty()) {
    out += fmt::format("{}  {} {}\n", finding.details.empty() ? "" : "\n", styled("help:", Style::Bold, colour),
                       printable(finding.help));
  }
  return out;
}

}  // namespace podfit

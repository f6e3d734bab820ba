#include "cli/redaction.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/line_diff.hpp"
#include "model/withheld.hpp"

namespace podfit::cli {
namespace {

/// A shorter value is left in a sentence, where it is more likely to be a count or a word of podfit's own.
constexpr std::size_t k_shortest = 4;

using Texts = std::unordered_set<std::string, TextHash, std::equal_to<>>;

/// Just past the string that opens at `begin`.
std::size_t end_of_quoted(std::string_view text, std::size_t begin) {
  for (auto at = begin + 1; at < text.size(); ++at) {
    if (text[at] == text[begin]) return at + 1;
    if (text[at] == '\\' && text[begin] == '"') ++at;
  }
  return text.size();
}

/// A member's span starts at its key, and an item's at its value.
std::size_t value_start(std::string_view written) {
  auto colon = k_nowhere;
  if (written.starts_with('"') || written.starts_with('\'')) {
    colon = written.find_first_not_of(" \t\r\n", end_of_quoted(written, 0));
  } else if (written.find_first_of("&!|>[{") != 0) {
    colon = written.find(':');
    while (colon != k_nowhere && written.find_first_of(" \t\r\n", colon) != colon + 1)
      colon = written.find(':', colon + 1);
  }
  if (colon == k_nowhere || written[colon] != ':') return 0;
  return std::min(written.find_first_not_of(" \t\r\n", colon + 1), written.size());
}

/// Each character gives way to one of as many bytes, so that offsets and columns hold. Indentation stays.
void blot(std::span<char> text) {
  constexpr std::string_view k_blots[] = {"*", "·", "•", "🞄"};
  bool is_indentation = false;
  for (std::size_t at = 0, size = 1; at < text.size(); at += size) {
    size = 1;
    while (size < std::size(k_blots) && at + size < text.size() && (text[at + size] & 0xC0) == 0x80) ++size;
    is_indentation = text[at] == '\n' || text[at] == '\r' || (is_indentation && text[at] == ' ');
    if (!is_indentation) std::ranges::copy(k_blots[size - 1], text.subspan(at).begin());
  }
}

void add_texts(const Value& tree, Texts& texts) {
  texts.insert(tree.str());
  for (const auto& item : tree.items()) add_texts(item, texts);
  for (const auto& [key, value] : tree.members()) {
    texts.insert(key);
    add_texts(value, texts);
  }
}

/// From a key to the end of its line, and over the lines that are nested below it.
Span with_its_block(Span key) {
  const auto text = key.file->text();
  const auto indent = key.begin - key.file->line_start(key.file->position(key.begin).line);
  auto end = std::min(text.find('\n', key.begin), text.size());
  while (end < text.size()) {
    const auto content = text.find_first_not_of(" \r\n", end);
    if (content == k_nowhere) break;
    const auto column = content - text.rfind('\n', content) - 1;
    if (column < indent || (column == indent && !text.substr(content).starts_with("- "))) break;
    end = std::min(text.find('\n', content), text.size());
  }
  return {key.file, key.begin, static_cast<std::uint32_t>(end)};
}

/// What kubectl drops is in no object, so its paths are not known. Only a scalar that lost to an open one is shown.
std::vector<Span> dropped_secrets(const std::vector<Finding>& findings, std::span<const Span> secrets) {
  std::vector<Span> spans;
  for (const auto& finding : findings) {
    const auto& labels = finding.labels;
    if (finding.rule == "content-dropped" && !labels.empty()) spans.push_back(labels[0].span);
    if (finding.rule != "duplicate-key" || labels.size() != 2 || !labels[1].span) continue;
    const auto dropped = with_its_block(labels[1].span);
    const auto written = dropped.file->text().substr(dropped.begin, dropped.end - dropped.begin);
    const auto is_winner = [&](const Span& span) {
      return span.file == dropped.file && span.begin == labels[0].span.begin;
    };
    if (written.find_first_of("[{\n") != k_nowhere || std::ranges::any_of(secrets, is_winner)) spans.push_back(dropped);
  }
  return spans;
}

void mask_layers(Trail& trail) {
  for (auto& layer : trail.layers) {
    layer.before = masked(layer.before);
    layer.after = masked(layer.after);
  }
}

class Redactor {
 public:
  Redactor(const CheckResult& result, const Manifests& manifests) {
    // What the manifests also say in the open, such as a namespace that is passed as an argument, is no secret.
    for (const auto& manifest : manifests.objects) add_texts(masked(manifest), m_open);
    auto spans = result.withheld;
    for (const auto& manifest : manifests.objects) {
      for (const auto& value : secret_values(manifest)) {
        spans.push_back(value.span());
        if (value.text().size() < k_shortest || m_open.contains(value.text())) continue;
        m_values.push_back(value);
        m_spellings.insert({quote(value.text()), to_json(Value::string(value.text()))});
      }
    }
    std::ranges::copy(dropped_secrets(manifests.findings, spans), std::back_inserter(spans));
    std::map<const SourceFile*, std::string> texts;
    for (const auto& span : spans) {
      if (span) blot_span(span, texts.try_emplace(span.file, span.file->text()).first->second);
    }
    for (auto& [file, text] : texts) m_copies[file] = &files.emplace_back(file->name(), std::move(text));
    index_lines();
  }

  void redact(Finding& finding) const {
    for (auto* text : {&finding.message, &finding.kubernetes_message, &finding.help}) redact(*text);
    for (auto& [span, text] : finding.labels) {
      if (const auto copy = m_copies.find(span.file); copy != m_copies.end()) span.file = copy->second;
      redact(text);
    }
    for (auto& detail : finding.details) {
      redact(detail.text);
      for (auto& row : detail.rows) redact(row.text);
    }
    for (auto& fix : finding.fixes) redact(fix);
  }

  void redact(Fix& fix) const {
    for (auto* text : {&fix.title, &fix.result, &fix.risk, &fix.obstacle, &fix.manifest, &fix.patch}) redact(*text);
    for (auto& command : fix.commands) redact(command);
    std::string diff;
    for (const auto line : split_lines(fix.diff)) {
      const bool is_header = line.starts_with("--- ") || line.starts_with("+++ ") || line.starts_with('@');
      const auto shown = is_header ? std::string(line) : line.front() + redacted_line(line.substr(1));
      fix.is_masked = fix.is_masked || (shown != line && line.front() != ' ');
      diff += shown;
    }
    fix.diff = std::move(diff);
  }

  /// Messages put a value in quotes, but for a denial, which is free text.
  void redact(std::string& text) const {
    text = without_digests(text);
    if (is_denial(text)) text = without_values(text, m_values);
    mask_quoted(text);
  }

  std::deque<SourceFile> files;

 private:
  void blot_span(const Span& span, std::string& text) {
    const auto member = span.file->text().substr(span.begin, span.end - span.begin);
    const auto written = member.substr(value_start(member));
    blot(std::span(text).subspan(span.end - written.size(), written.size()));
    const bool is_quoted = written.size() > 1 && (written.starts_with('"') || written.starts_with('\''));
    const auto content = is_quoted ? written.substr(1, written.size() - 2) : written;
    if (content.size() >= k_shortest && !m_open.contains(content)) m_spellings.emplace(written);
  }

  /// A diff's lines are known by their text, since `fix` makes one on top of another.
  void index_lines() {
    std::unordered_set<std::string_view> open_lines;
    for (const auto& [file, copy] : m_copies) {
      for (const auto line : split_lines(file->text())) {
        const auto written = trim(line);
        if (written.empty()) continue;
        const auto shown = copy->text().substr(written.data() - file->text().data(), written.size());
        if (shown == written) open_lines.insert(written);
        m_lines.try_emplace(written, shown);
      }
    }
    for (const auto line : open_lines) m_lines[line] = line;
  }

  std::string redacted_line(std::string_view line) const {
    std::string text(line);
    const auto written = trim(line);
    if (const auto known = m_lines.find(written); known != m_lines.end())
      return text.replace(written.data() - line.data(), written.size(), known->second);
    // An edited line of JSON or of flow style still has its other values.
    mask_quoted(text);
    for (auto at = text.find_first_of("[,:"); at != k_nowhere; at = text.find_first_of("[,:", at + 1)) {
      const auto rest = std::string_view(text).substr(at + 1);
      const auto plain = trim(rest.substr(0, rest.find_first_of(",]}\r\n")));
      if (m_spellings.contains(plain)) text.replace(plain.data() - text.data(), plain.size(), k_mask);
    }
    return text;
  }

  void mask_quoted(std::string& text) const {
    for (auto at = text.find_first_of("\"'"); at != k_nowhere; at = text.find_first_of("\"'", at + 1)) {
      const auto size = end_of_quoted(text, at) - at;
      if (m_spellings.contains(std::string_view(text).substr(at, size))) text.replace(at + 1, size - 2, k_mask);
    }
  }

  Texts m_open;
  std::vector<Value> m_values;
  Texts m_spellings;  ///< Of the values, as the files and as messages have them, with their quotes.
  std::map<const SourceFile*, const SourceFile*> m_copies;
  std::unordered_map<std::string_view, std::string_view> m_lines;
};

}  // namespace

std::deque<SourceFile> redact(CheckResult& result, const Manifests& manifests) {
  Redactor redactor(result, manifests);
  for (auto& finding : result.findings) redactor.redact(finding);
  for (auto& outcome : result.outcomes) {
    if (!outcome.workload) continue;
    redactor.redact(outcome.workload->message);
    outcome.workload->pod = masked(outcome.workload->pod);
    mask_layers(outcome.workload->trail);
    for (auto& role : outcome.workload->roles) mask_layers(role.trail);
  }
  for (auto& cause : result.causes) {
    redactor.redact(cause.summary);
    redactor.redact(cause.cause);
  }
  if (result.repair) {
    for (auto& fix : result.repair->fixes) redactor.redact(fix);
    for (auto& refusal : result.repair->refusals) redactor.redact(refusal);
  }
  return std::move(redactor.files);
}

}  // namespace podfit::cli

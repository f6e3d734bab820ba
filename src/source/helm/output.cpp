#include "source/helm/output.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "document/objects.hpp"
#include "document/yaml.hpp"

namespace podfit::helm {
namespace {

constexpr std::string_view k_comment = "# Source: ";

/// A file in `crds/` is printed whole, and every other document has a comment of its own.
bool is_printed_whole(const std::string& source) { return source.find("/templates/") == k_nowhere; }

bool is_source(const std::string& source) {
  return !is_printed_whole(source) || ('/' + source).find("/crds/") != k_nowhere;
}

/// The start of the `---` line before the line that starts at `at`, if that is one.
std::size_t marker_before(std::string_view output, std::size_t at) {
  for (const std::string_view marker : {"---\n", "---\r\n"}) {
    if (output.substr(0, at).ends_with(marker)) return at - marker.size();
  }
  return at == 0 ? 0 : k_nowhere;
}

}  // namespace

std::vector<Section> sections_of(std::string_view output) {
  std::vector<Section> sections;
  for (auto at = output.find(k_comment); at != k_nowhere; at = output.find(k_comment, at + 1)) {
    const auto marker = marker_before(output, at);
    const auto line_end = output.find('\n', at);
    if (marker == k_nowhere || (marker > 0 && output[marker - 1] != '\n') || line_end == k_nowhere) continue;
    std::string source(trim(output.substr(at + k_comment.size(), line_end - at - k_comment.size())));
    if (!is_source(source)) continue;
    if (!sections.empty()) sections.back().end = std::min(sections.back().end, marker);
    const auto next = is_printed_whole(source) ? k_nowhere : output.find("\n---", line_end);
    sections.push_back({std::move(source), at, line_end + 1, next == k_nowhere ? output.size() : next + 1});
  }
  return sections;
}

Result<std::vector<Rendering>> read_sections(std::string_view output, const std::vector<Section>& sections,
                                             const std::function<std::string(const std::string&)>& name_of) {
  std::map<std::string, std::vector<std::size_t>> by_source;
  for (std::size_t index = 0; index < sections.size(); ++index) by_source[sections[index].source].push_back(index);
  std::vector<Rendering> renderings;
  for (const auto& [source, indexes] : by_source) {
    std::string text;
    std::vector<std::size_t> ends;
    for (const auto index : indexes) {
      const auto& section = sections[index];
      text.append(ends.empty() ? "" : "---\n").append(output.substr(section.begin, section.end - section.begin));
      ends.push_back(text.size());
    }
    auto& rendering = renderings.emplace_back(
        Rendering{source, std::make_shared<const SourceFile>(name_of(source), std::move(text))});
    const auto documents = parse_yaml_or_json(*rendering.file, rendering.findings);
    if (!documents) return fail(documents.error());
    for (const auto& document : *documents) {
      if (const auto added = append_objects(document, rendering.objects); !added) return fail(added.error());
      const auto place = std::ranges::upper_bound(ends, document.span().begin) - ends.begin();
      rendering.sections.resize(rendering.objects.size(), indexes.at(static_cast<std::size_t>(place)));
    }
  }
  return renderings;
}

std::vector<Slot> slots_of(const std::vector<Rendering>& renderings) {
  std::vector<Slot> slots;
  for (std::size_t index = 0; index < renderings.size(); ++index) {
    for (std::size_t object = 0; object < renderings[index].objects.size(); ++object) slots.push_back({index, object});
  }
  std::ranges::stable_sort(slots, {},
                           [&](const Slot& slot) { return renderings[slot.rendering].sections[slot.object]; });
  return slots;
}

}  // namespace podfit::helm

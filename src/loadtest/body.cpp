#include "loadtest/body.hpp"

#include <fmt/core.h>

#include "base/span.hpp"
#include "base/text.hpp"

namespace podfit::loadtest {
namespace {

/// Common enough that most tokenizers make one token of each.
constexpr std::string_view k_prompt_words[] = {
    "time",  "year",  "people", "way",   "day",    "thing",  "world",  "life", "hand",  "part",  "child",
    "eye",   "place", "work",   "week",  "case",   "point",  "group",  "fact", "water", "room",  "money",
    "story", "month", "book",   "job",   "word",   "side",   "kind",   "head", "house", "power", "hour",
    "game",  "line",  "end",    "law",   "car",    "city",   "name",   "team", "idea",  "body",  "face",
    "level", "door",  "art",    "party", "result", "change", "reason", "air",  "force", "music", "river"};
constexpr std::size_t k_deepest_repeat = 8;

/// The number in `name N`, if it is positive.
std::optional<std::int64_t> count_after(std::string_view tag, std::string_view name) {
  const auto count = tag.starts_with(name) ? parse_integer(trim(tag.substr(name.size()))) : std::nullopt;
  return count > 0 ? count : std::nullopt;
}

}  // namespace

BodyTemplate BodyTemplate::verbatim(std::string bytes) {
  BodyTemplate body;
  body.m_parts.push_back({.text = std::move(bytes)});
  return body;
}

Result<BodyTemplate> BodyTemplate::parse(const std::string& name, const std::string& text) {
  using Kind = Part::Kind;
  const auto refuse = [&](std::size_t offset, std::string_view cause) {
    const auto [line, column] = SourceFile(name, text).position(offset);
    return fail(fmt::format("{}:{}:{}: {}", name, line, column, cause));
  };
  BodyTemplate body;
  std::vector<std::pair<Part, std::size_t>> open(1);  // Each with where it starts. The first is the whole body.
  for (std::size_t at = 0; at < text.size();) {
    auto start = text.find("{{", at);
    while (start != k_nowhere && text[start + 2] == '{') ++start;
    auto& parts = open.back().first.parts;
    parts.push_back({.text = text.substr(at, start - at)});
    if (start == k_nowhere) break;
    const auto end = text.find("}}", start);
    if (end == k_nowhere) return refuse(start, "this {{ has no }}; {{braces}} gives two braces");
    const auto tag = trim(std::string_view(text).substr(start + 2, end - start - 2));
    at = end + 2;
    body.m_uses_batch = body.m_uses_batch || tag == "batch" || tag == "#batch";
    body.m_varies = body.m_varies || tag == "random" || tag.starts_with("words");
    if (tag == "batch" || tag == "random") {
      parts.push_back({tag == "batch" ? Kind::Batch : Kind::Random});
    } else if (tag == "braces") {
      parts.push_back({.text = "{{"});
    } else if (const auto words = count_after(tag, "words")) {
      parts.push_back({.kind = Kind::Words, .count = *words});
    } else if (const auto times = count_after(tag, "#repeat"); times || tag == "#batch") {
      if (open.size() > k_deepest_repeat) return refuse(start, "repeats are nested too deeply");
      open.emplace_back(Part{.kind = Kind::Repeat, .count = times.value_or(0)}, start);
    } else if (tag == "/batch" || tag == "/repeat") {
      if (open.size() == 1 || (open.back().first.count == 0) != (tag == "/batch"))
        return refuse(start, "this closes nothing that is open here");
      auto closed = std::move(open.back().first);
      open.pop_back();
      open.back().first.parts.push_back(std::move(closed));
    } else {
      return refuse(start,
                    "unknown placeholder; use {{batch}}, {{#batch}}, {{#repeat N}}, {{words N}}, {{random}}, "
                    "or {{braces}} for two braces");
    }
  }
  if (open.size() > 1) return refuse(open.back().second, "this is never closed");
  body.m_parts = std::move(open.front().first.parts);
  return body;
}

void BodyTemplate::append(const std::vector<Part>& parts, std::int64_t batch, std::mt19937_64& random,
                          std::string& out) {
  for (const auto& part : parts) {
    if (part.kind == Part::Kind::Text) {
      out += part.text;
    } else if (part.kind == Part::Kind::Batch || part.kind == Part::Kind::Random) {
      out += std::to_string(part.kind == Part::Kind::Batch ? batch : static_cast<std::int64_t>(random() >> 33));
    } else {
      const bool is_words = part.kind == Part::Kind::Words;
      for (std::int64_t index = 0; index < (part.count > 0 ? part.count : batch) && out.size() <= k_most_bytes;
           ++index) {
        if (index > 0) out += is_words ? ' ' : ',';
        if (is_words)
          out += k_prompt_words[random() % std::size(k_prompt_words)];
        else
          append(part.parts, batch, random, out);
      }
    }
  }
}

std::string BodyTemplate::render(std::int64_t batch, std::mt19937_64& random) const {
  std::string out;
  append(m_parts, batch, random, out);
  return out;
}

}  // namespace podfit::loadtest

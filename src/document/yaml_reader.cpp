#include "document/yaml_reader.hpp"

#include <algorithm>
#include <memory>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/parallel.hpp"
#include "document/json.hpp"
#include "document/limits.hpp"
#include "document/member_list.hpp"
#include "document/scalar.hpp"
#include "document/yaml_events.hpp"

namespace podfit {
namespace {

std::string_view text_of(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

/// How large something is with its aliases expanded.
struct Size {
  std::size_t nodes = 0;
  std::size_t bytes = 0;
};

struct Anchor {
  Value value = {};  ///< Missing while it is being read.
  std::optional<std::string> key = {};
  Size size = {};
  std::size_t height = 0;
  bool is_finite = true;
};

/// The share of a document's nodes that go-yaml v2 lets come from aliases.
double allowed_alias_share(std::size_t nodes) {
  return 0.99 - 0.89 * std::clamp((static_cast<double>(nodes) - 400'000) / 3'600'000, 0.0, 1.0);
}

/// What the documents of one text share. It has either `file` and `dropped`, or `visitor`.
struct Reading {
  TextWindow& text;
  const SourceFile* file = nullptr;
  std::vector<Finding>* dropped = nullptr;
  ListVisitor* visitor = nullptr;
  std::size_t aliased_bytes = 0;
  std::size_t values = 0;  ///< That are held: of the whole file, or since the visitor last took some.
};

/// Builds one document by recursive descent. Each `read_` function starts on a node's first event and stops on its
/// last. The first error is kept, and ends every loop.
class DocumentReader {
 public:
  explicit DocumentReader(Reading& reading) : m_reading(reading), m_events(reading.text, reading.file) {}

  /// Missing if the document is empty, or if it went to the visitor.
  Result<Value> read() {
    Value root;
    advance();
    if (advance_before(YAML_STREAM_END_EVENT)) {
      advance();
      m_root_mark = event().start_mark;
      root = read_node(start(), 0);
      if (m_reading.visitor != nullptr) visit_root(std::exchange(root, {}));
      advance();
    }
    if (m_error) return fail(*m_error);
    const bool has_more = type() != YAML_STREAM_END_EVENT && (!m_events.advance() || type() != YAML_STREAM_END_EVENT);
    const auto end = m_events.finish();
    if (!end) return fail(end.error());
    if (has_more) drop_rest(*end);
    if (m_error) return fail(*m_error);
    return root;
  }

 private:
  const yaml_event_t& event() const { return m_events.event(); }
  yaml_event_type_t type() const { return m_error ? YAML_NO_EVENT : event().type; }
  std::size_t start() { return m_events.offset(event().start_mark); }

  void check(const Result<>& result) {
    if (!result && !m_error) m_error = result.error();
  }

  Value stop(const yaml_mark_t& mark, std::string_view cause) {
    if (!m_error) m_error = m_events.error(mark, cause);
    return {};
  }

  Value stop(std::string_view cause) { return stop(event().start_mark, cause); }

  void advance() {
    if (!m_error) check(m_events.advance());
  }

  bool advance_before(yaml_event_type_t end) {
    advance();
    return !m_error && type() != end;
  }

  /// Up to the end of the last scalar, alias or bracket.
  Span span_from(std::size_t begin) const {
    if (m_reading.file == nullptr) return {};
    return {m_reading.file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(std::max(begin, m_end))};
  }

  void drop_rest(std::size_t end) {
    constexpr std::string_view k_advice = "start the next document with a \"---\" line, or correct the indentation";
    if (m_reading.file == nullptr) {
      stop(m_events.mark(), "this follows the end of its document; " + std::string(k_advice));
      return;
    }
    const auto text = m_reading.file->text().substr(0, end);
    const auto begin = std::clamp(m_events.offset(m_events.mark()), m_end, end);
    m_end = text.find_last_not_of(" \t\r\n") + 1;
    m_reading.dropped->push_back({.rule = "content-dropped",
                                  .severity = Severity::Warning,
                                  .message = "kubectl ignores what follows the end of a document",
                                  .labels = {{span_from(begin), "this is never applied"}},
                                  .help = std::string(k_advice)});
  }

  Value read_node(std::size_t begin, std::size_t depth) {
    hold(1);
    if (type() == YAML_SCALAR_EVENT) {
      auto scalar = read_scalar();
      if (!scalar.is_finite()) return stop(not_finite(scalar.text));
      return Value::scalar(scalar.type, scalar.text, span_from(begin));
    }
    if (type() == YAML_ALIAS_EVENT) {
      const auto* anchor = read_alias(depth);
      if (anchor == nullptr) return {};
      const auto& value = anchor->value;
      if (!anchor->is_finite) return stop(not_finite(value.str()));
      return m_reading.file != nullptr ? value.with_span(span_from(begin)) : value;
    }
    return m_error ? Value() : read_collection(begin, depth + 1, false);
  }

  static std::string not_finite(const std::string& text) { return "JSON has no " + text + "; put it in quotes"; }

  Scalar read_scalar() {
    const auto& data = event().data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(data.value), data.length);
    const bool is_plain = data.style == YAML_PLAIN_SCALAR_STYLE;
    if (m_reading.file != nullptr) check_spelling(text);
    count({1, text.size()});
    Scalar scalar;
    if (data.tag == nullptr) {
      scalar = is_plain ? resolve_plain(text) : Scalar{Value::Type::String, std::string(text)};
    } else if (auto tagged = resolve_tagged(text, text_of(data.tag))) {
      scalar = std::move(*tagged);
    } else {
      stop(tagged.error().message);
    }
    if (data.anchor != nullptr) {
      *define(data.anchor) = {
          Value::scalar(scalar.type, scalar.text), key_text(scalar), {1, text.size()}, 0, scalar.is_finite()};
    }
    return scalar;
  }

  /// Finds a scalar's end in the file, and refuses the spellings that libyaml reads and kubectl does not, or not alike.
  void check_spelling(std::string_view text) {
    const auto begin = start();
    const auto written = m_reading.file->text().substr(begin, m_events.offset(event().end_mark) - begin);
    m_end = begin + (written.find_last_not_of(" \t\r\n") + 1);
    const auto style = event().data.scalar.style;
    if (style == YAML_PLAIN_SCALAR_STYLE && m_in_flow && text.find('?') != std::string_view::npos) {
      stop("inside [ ] or { }, kubectl needs quotes around text with a \"?\"");
    }
    // To kubectl the comma is part of the tag, so that `[!a, b]` has one item.
    if (event().data.scalar.tag != nullptr && m_reading.file->text().substr(begin + written.size()).starts_with(',') &&
        style == YAML_PLAIN_SCALAR_STYLE && text.empty() &&
        written.substr(written.find_last_of(" \t\r\n") + 1).starts_with('!')) {
      stop(k_unended_tag);
    }
    if (style != YAML_DOUBLE_QUOTED_SCALAR_STYLE) return;
    for (auto at = written.find('\\'); at != std::string_view::npos; at = written.find('\\', at + 2)) {
      if (written.substr(at, 2) == "\\/") stop("kubectl does not know the escape \\/ in YAML; write a plain /");
    }
  }

  /// A name can be defined again while its first definition is still being read, so each gets its own record.
  std::shared_ptr<Anchor> define(const yaml_char_t* name) {
    return m_anchors[std::string(text_of(name))] = std::make_shared<Anchor>();
  }

  void hold(std::size_t values) {
    m_reading.values += values;
    if (m_reading.values > k_most_values) stop(past_value_limit());
  }

  /// What went to the visitor no longer counts against the limits.
  void release() {
    m_reading.values = 0;
    m_events.release();
  }

  void count(Size size) {
    constexpr std::size_t k_punctuation = 4;
    m_size.nodes += size.nodes;
    m_size.bytes += size.bytes + k_punctuation;
  }

  const Anchor* read_alias(std::size_t depth) {
    constexpr std::size_t k_free_nodes = 1000;
    constexpr std::size_t k_free_growth = 10;
    const std::string name(text_of(event().data.alias.anchor));
    const auto found = m_anchors.find(name);
    if (found == m_anchors.end() || found->second->value.is_missing()) {
      stop(found == m_anchors.end() ? "no anchor &" + name + " comes before this alias in its document"
                                    : "the alias *" + name + " is inside the value that it names");
      return nullptr;
    }
    const auto& anchor = *found->second;
    m_end = m_events.offset(event().end_mark);
    count({anchor.size.nodes + 1, anchor.size.bytes});
    m_aliased_nodes += anchor.size.nodes;
    m_reading.aliased_bytes += anchor.size.bytes;
    m_deepest = std::max(m_deepest, depth + anchor.height);
    if (m_deepest > k_most_depth) stop(past_nesting_limit());
    const auto share = static_cast<double>(m_aliased_nodes) / static_cast<double>(m_size.nodes);
    if ((m_reading.file != nullptr && m_size.nodes > k_free_nodes && share > allowed_alias_share(m_size.nodes)) ||
        m_reading.aliased_bytes > k_most_bytes + k_free_growth * m_reading.text.offset()) {
      stop("aliases make this document grow past the alias expansion limit");
    }
    hold(anchor.size.nodes);
    return m_error ? nullptr : &anchor;
  }

  Value read_collection(std::size_t begin, std::size_t depth, bool releases_items) {
    if (depth > k_most_depth) return stop(past_nesting_limit());
    const bool is_mapping = type() == YAML_MAPPING_START_EVENT;
    const auto& data = event().data;
    const auto* name = is_mapping ? data.mapping_start.anchor : data.sequence_start.anchor;
    const bool is_flow = is_mapping ? data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                                    : data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    const auto anchor = name != nullptr ? define(name) : nullptr;
    const auto size_before = m_size;
    const auto deepest_before = std::exchange(m_deepest, depth);
    const bool was_in_flow = std::exchange(m_in_flow, is_flow);
    count({1, 0});
    auto value = is_mapping ? read_mapping(begin, depth) : read_sequence(begin, depth, releases_items);
    if (anchor) {
      const Size size{m_size.nodes - size_before.nodes, m_size.bytes - size_before.bytes};
      *anchor = {value, std::nullopt, size, m_deepest - depth + 1};
    }
    m_deepest = std::max(m_deepest, deepest_before);
    m_in_flow = was_in_flow;
    return value;
  }

  Span close_collection(std::size_t begin) {
    // The pair in `[a: b]` is a flow mapping with no bracket, and its last event is empty.
    if (m_in_flow && event().end_mark.index > event().start_mark.index) m_end = m_events.offset(event().end_mark);
    return span_from(begin);
  }

  Value read_sequence(std::size_t begin, std::size_t depth, bool releases_items) {
    std::vector<Value> items;
    while (advance_before(YAML_SEQUENCE_END_EVENT)) {
      const auto mark = event().start_mark;
      auto item = read_node(start(), depth);
      if (!releases_items) {
        items.push_back(std::move(item));
      } else if (!m_error) {
        check(m_reading.visitor->item(to_json(item), m_events.position(mark)));
        release();
      }
    }
    return Value::array(std::move(items), close_collection(begin));
  }

  bool at_merge_key() const {
    if (type() != YAML_SCALAR_EVENT) return false;
    const auto& data = event().data.scalar;
    return text_of(data.value) == "<<" && (data.plain_implicit != 0 || text_of(data.tag) == "tag:yaml.org,2002:merge");
  }

  std::string read_key(std::size_t depth) {
    std::optional<std::string> key;
    if (type() == YAML_SCALAR_EVENT) {
      key = key_text(read_scalar());
    } else if (const auto* anchor = type() == YAML_ALIAS_EVENT ? read_alias(depth) : nullptr) {
      key = anchor->key;
    }
    if (!key) stop("this cannot be a key; if it is meant as text, put it in quotes");
    return std::move(key).value_or("");
  }

  Value read_mapping(std::size_t begin, std::size_t depth) {
    const bool is_visited = depth == 1 && m_reading.visitor != nullptr;
    MemberList members;
    std::unordered_set<std::string> merged;  // The keys whose present value came from `<<`.
    while (advance_before(YAML_MAPPING_END_EVENT)) {
      const auto key_mark = event().start_mark;
      const auto key_begin = start();
      const bool is_merge = at_merge_key();
      const auto key = read_key(depth);
      advance();
      if (is_merge) {
        read_merge(key_begin, depth, members, merged);
        continue;
      }
      if (is_visited && key == "apiVersion" && members.contains(key) && !merged.contains(key)) {
        visit_root(std::exchange(members, {}).finish());
        m_root_mark = key_mark;
      }
      // Items with an anchor are held, since an alias may ask for them again.
      const bool releases_items = is_visited && key == "items" && type() == YAML_SEQUENCE_START_EVENT &&
                                  event().data.sequence_start.anchor == nullptr;
      if (releases_items) m_reading.visitor->begin_items(Value::object(members.members()));
      auto value = releases_items ? read_collection(key_begin, depth + 1, true) : read_node(key_begin, depth);
      const auto replaced = members.set(key, std::move(value));
      if (merged.erase(key) == 0 && replaced.span()) {
        m_reading.dropped->push_back(duplicate_key(key, span_from(key_begin), replaced.span()));
        hold(k_values_of_repeated_key);
      }
    }
    return std::move(members).finish(close_collection(begin));
  }

  /// Unlike the YAML specification, go-yaml v2 lets `<<` replace the keys that are written above it.
  void read_merge(std::size_t begin, std::size_t depth, MemberList& members, std::unordered_set<std::string>& merged) {
    const auto mark = event().start_mark;
    const bool is_list = type() == YAML_SEQUENCE_START_EVENT;
    const auto value = read_node(begin, depth);
    const auto sources = is_list ? value.items() : std::span(&value, 1);
    for (const auto& source : std::views::reverse(sources)) {
      if (!source.is_object()) stop(mark, "\"<<\" needs a mapping, or a list of mappings");
      for (const auto& member : source.members()) {
        const auto replaced = members.set(member.key, member.value);
        if (!merged.insert(member.key).second || !replaced.span()) continue;
        auto finding = duplicate_key(member.key, value.span(), replaced.span());
        finding.help = "move the \"<<\" line above the keys that are meant to override it";
        m_reading.dropped->push_back(std::move(finding));
        hold(k_values_of_repeated_key);
      }
    }
  }

  void visit_root(const Value& root) {
    if (m_error || !root) return;
    const auto position = m_events.position(m_root_mark);
    auto& visitor = *m_reading.visitor;
    check(root["items"].is_missing() ? visitor.document(to_json(root), position) : visitor.end_list(root, position));
    release();
  }

  Reading& m_reading;
  YamlEvents m_events;
  std::optional<Error> m_error;
  yaml_mark_t m_root_mark{};
  std::size_t m_end = 0;
  bool m_in_flow = false;
  std::unordered_map<std::string, std::shared_ptr<Anchor>> m_anchors;
  Size m_size;
  std::size_t m_aliased_nodes = 0;
  std::size_t m_deepest = 0;  ///< Within the collection that is being read.
};

Result<std::vector<Value>> read_documents(Reading& reading) {
  std::vector<Value> documents;
  while (!reading.text.ahead(1).empty()) {
    auto document = DocumentReader(reading).read();
    if (!document) return fail(document.error());
    if (*document) documents.push_back(std::move(*document));
  }
  return documents;
}

/// Whole documents of a file, which can be read with no regard to the others.
struct Part {
  std::size_t begin;
  std::size_t end;
  Result<std::vector<Value>> documents = {};
  std::vector<Finding> dropped = {};
  std::size_t aliased_bytes = 0;

  /// It may have its share of the values, as one of `parts`.
  void read(const SourceFile& file, std::size_t parts) {
    TextWindow text(file.name(), file.text().substr(0, end));
    text.skip(begin);
    Reading reading{.text = text, .file = &file, .dropped = &dropped};
    reading.values = k_most_values - k_most_values / parts;
    documents = read_documents(reading);
    aliased_bytes = reading.aliased_bytes;
  }
};

/// A separator ends its document wherever it stands, unless it is the first line of one.
std::vector<Part> cut_into_parts(std::string_view text, std::size_t begin, std::size_t count) {
  constexpr std::string_view k_line = "\n---\n";
  std::vector<Part> parts = {{begin, text.size()}};
  const auto size = (text.size() - begin) / count;
  for (auto at = text.find(k_line, begin + size); at != std::string_view::npos && parts.size() < count;
       at = text.find(k_line, std::max(at + 1, parts.back().begin + size))) {
    if (at == 0 || text.substr(text.rfind('\n', at - 1) + 1).starts_with("---")) continue;
    parts.back().end = at + k_line.size();
    parts.push_back({at + k_line.size(), text.size()});
  }
  return parts;
}

}  // namespace

Result<std::vector<Value>> read_yaml(const SourceFile& file, std::size_t begin, std::size_t end,
                                     std::vector<Finding>& dropped) {
  constexpr std::size_t k_least_for_a_thread = std::size_t{64} << 10;
  auto parts = cut_into_parts(file.text().substr(0, end), begin, threads_for(end - begin, k_least_for_a_thread));
  for_each_index(parts.size(), parts.size(), [&](std::size_t index) { parts[index].read(file, parts.size()); });
  std::size_t aliased_bytes = 0;
  for (const auto& part : parts) aliased_bytes += part.aliased_bytes;
  // The limits are for the whole file, and only one reading of it all can say where it passes them.
  const bool has_failed = std::ranges::any_of(parts, [](const Part& part) { return !part.documents; });
  if (parts.size() > 1 && (has_failed || aliased_bytes > k_most_bytes)) (parts = {{begin, end}}).front().read(file, 1);

  std::vector<Value> documents;
  for (auto& part : parts) {
    std::ranges::move(part.dropped, std::back_inserter(dropped));
    if (!part.documents) return fail(part.documents.error());
    std::ranges::move(*part.documents, std::back_inserter(documents));
  }
  return documents;
}

Result<> scan_yaml(TextWindow& text, ListVisitor& visitor) {
  Reading reading{.text = text, .visitor = &visitor};
  const auto documents = read_documents(reading);
  if (!documents) return fail(documents.error());
  return {};
}

}  // namespace podfit

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "document/json.hpp"
#include "document/splice.hpp"
#include "document/yaml.hpp"
#include "support/property.hpp"

namespace podfit {
namespace {

using enum Edit::Kind;
constexpr auto k_none = std::string_view::npos;

/// Writes files in mixed styles, without the code under test. No two keys are the same, and comments end in a dot.
class Author {
 public:
  explicit Author(unsigned seed) : m_random(seed) {}

  std::size_t pick(std::size_t count) { return m_random() % count; }
  std::string name() { return 'k' + std::to_string(++m_serial); }

  std::string file() {
    m_is_json = pick(4) == 0;
    m_newline = pick(3) == 0 ? "\r\n" : "\n";
    std::string text;
    for (auto left = 1 + pick(3); left > 0; --left) {
      if (m_is_json) {
        text += flow(true, 3, 0) + m_newline;
        continue;
      }
      if (!text.empty() || pick(2) == 0) text += "---" + m_newline;
      text += comment_line(0);
      text += block(true, 3, 0);
    }
    if (pick(3) == 0) text.resize(text.size() - m_newline.size());
    return text;
  }

  Value value(int depth) {
    const auto kind = pick(depth > 0 ? 4 : 2);
    if (kind == 0) return parse_json(one_of({"7", "null", "true", "0.5", "{}", "[]"})).value();
    if (kind == 1) return Value::string(one_of({"500m", "2", "no", "", "a: b", "it's", "p, q", "x\ny\n", "é"}));
    Value collection;
    for (auto left = 1 + pick(2); left > 0; --left) {
      const auto inner = value(depth - 1);
      collection = kind == 2 ? collection.appended(inner) : collection.with(name(), inner);
    }
    return collection;
  }

 private:
  std::string one_of(std::initializer_list<const char*> texts) { return texts.begin()[pick(texts.size())]; }
  std::string comment() { return "# " + name() + '.'; }
  std::string ending() { return (!m_is_json && pick(3) == 0 ? "  " + comment() : "") + m_newline; }
  std::string key() { return m_is_json || pick(5) == 0 ? '"' + name() + '"' : name(); }

  std::string comment_line(std::size_t column) {
    if (m_is_json || pick(3) != 0) return {};
    return (pick(3) == 0 ? "" : std::string(column, ' ') + comment()) + m_newline;
  }

  std::string scalar() {
    if (m_is_json) return one_of({"1", "1.50", "null", R"("a\/b")", R"("}\"")", "{}", "[ ]"});
    return one_of({"1", "0x10", "~", "word", "'né # e'", R"("two\twords")", "yes", "{}", "[]", "!!str 5", "&unused 2"});
  }

  std::string flow(bool is_mapping, int depth, std::size_t column) {
    const bool expands = pick(2) == 0;
    const std::string space(pick(2), ' ');
    const std::string indent(column + 2, ' ');
    std::string text = is_mapping ? "{" : "[";
    for (auto left = 1 + pick(3); left > 0; --left) {
      text += expands ? ending() : space;
      if (expands) text += comment_line(indent.size()) + indent;
      if (is_mapping) text += key() + ':' + (m_is_json ? space : " ");
      text += depth > 0 && pick(2) == 0 ? flow(pick(2) == 0, depth - 1, indent.size()) : scalar();
      if (left > 1 || (!m_is_json && pick(4) == 0)) text += ',';
    }
    return text + (expands ? ending() + indent : space) + (is_mapping ? '}' : ']');
  }

  std::string block(bool is_mapping, int depth, std::size_t column) {
    std::string text;
    for (auto left = 2 + pick(2) - (column > 0 ? pick(2) : 0); left > 0; --left) {
      if (!text.empty()) text += comment_line(column);
      text += std::string(column, ' ') + (is_mapping ? key() + ':' : "-");
      text += after_head(is_mapping, depth, column);
    }
    return text;
  }

  std::string after_head(bool is_member, int depth, std::size_t column) {
    const auto kind = pick(depth > 0 ? 9 : 4);
    if (kind == 0) return ending();
    if (kind == 1) return ' ' + one_of({"|", ">-"}) + m_newline + std::string(column + 2, ' ') + "# text" + m_newline;
    if (kind <= 4) {
      const auto text = kind == 4 ? flow(pick(2) == 0, depth - 1, column) : scalar();
      return ' ' + text + ending();
    }
    const bool is_mapping = pick(2) == 0;
    const auto inner = column + (is_member && !is_mapping ? 2 * pick(3) : 2 + 2 * pick(2));
    const auto lines = block(is_mapping, depth - 1, inner);
    if (!is_member && pick(4) != 0) return lines.substr(column + 1);
    const auto head_ending = ending();
    return head_ending + comment_line(inner) + lines;
  }

  std::mt19937 m_random;
  int m_serial = 0;
  bool m_is_json = false;
  std::string m_newline;
};

Path some_path(Author& author, const Value& root) {
  Path path;
  for (const auto* at = &root; path.empty() || author.pick(4) != 0; at = &value_at(root, path)) {
    if (!at->members().empty()) {
      path.emplace_back(at->members()[author.pick(at->members().size())].key);
    } else if (!at->items().empty()) {
      path.emplace_back(author.pick(at->items().size()));
    } else {
      break;
    }
  }
  return path;
}

Edit some_edit(Author& author, const Value& root) {
  const auto path = some_path(author, root);
  const auto& old = value_at(root, path);
  const auto kind = author.pick(7);
  if (kind <= 1 && (path.size() > 1 || root.members().size() > 1)) return {Remove, path};
  if (kind == 2) return {Rename, path, Value::string(author.name())};
  if (kind == 3) return {Set, path, Value::object().with(author.name(), old)};
  if (kind == 4 && old.is_array()) return {Append, path, author.value(2)};
  if (kind <= 5 && (old.is_object() || !old)) return {Set, path / Path{author.name()}, author.value(2)};
  return {Set, path, author.value(2)};
}

std::vector<Value> documents_of(const SourceFile& file) {
  std::vector<Finding> dropped;
  auto documents = parse_yaml_or_json(file, dropped);
  if (!documents) RC_FAIL(documents.error().message);
  return *documents;
}

std::string spliced(const SourceFile& file, const std::vector<ObjectEdits>& changes) {
  RC_LOG() << file.text() << '\n';
  for (const auto& change : changes) {
    for (const auto& [kind, path, value] : change.edits) {
      RC_LOG() << static_cast<int>(kind) << ' ' << to_string(path) << ' ' << to_json(value) << '\n';
    }
  }
  const auto text = splice(file, changes);
  if (!text) RC_FAIL(text.error().message);
  RC_LOG() << *text << '\n';
  return *text;
}

unsigned some_seed() { return *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<unsigned>())); }

/// What is left without the commas and blank space that an entry needs beside it.
std::string substance(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char byte) { return std::string_view(", \r\n").find(byte) != k_none; });
  return kept;
}

/// The dash of the item at `begin`, which comments may part from it; `begin` if there is none.
std::size_t with_dash(std::string_view text, std::size_t begin) {
  const auto last_before = [&](std::size_t at) { return text.substr(0, at).find_last_not_of(" \r\n"); };
  auto at = last_before(begin);
  while (at != k_none && text[at] == '.') at = last_before(text.rfind('#', at));
  return at != k_none && text[at] == '-' ? at : begin;
}

TEST(SpliceProperty, ManyEditsReadBackAsTheEditedTree) {
  check_property(
      [] {
        Author author(some_seed());
        const SourceFile file("f.yaml", author.file());
        std::vector<ObjectEdits> changes;
        std::vector<Value> wanted;
        for (auto document : documents_of(file)) {
          auto& change = changes.emplace_back(ObjectEdits{document.span()});
          for (auto left = author.pick(5); left > 0; --left) {
            change.edits.push_back(some_edit(author, document));
            document = apply_edits(document, std::span(change.edits).last(1));
          }
          wanted.push_back(document);
          if (author.pick(4) != 0) continue;
          wanted.push_back(change.added.emplace_back(Value::object().with("added", author.value(2))));
        }
        const SourceFile result("f.yaml", spliced(file, changes));
        auto found = documents_of(result);
        // A lone JSON object cannot have a second document beside it, so the two become a List.
        if (changes.size() == 1 && wanted.size() == 2 && found.size() == 1) {
          const auto list = found.front();
          RC_ASSERT(list["kind"].text() == "List");
          found.assign(list["items"].items().begin(), list["items"].items().end());
        }
        RC_ASSERT(found == wanted);
      },
      300);
}

TEST(SpliceProperty, EveryByteOutsideAnEditIsKept) {
  check_property(
      [] {
        Author author(some_seed());
        const SourceFile file("f.yaml", author.file());
        auto documents = documents_of(file);
        auto& document = documents[author.pick(documents.size())];
        const auto root = document;
        const auto edit = some_edit(author, root);
        const SourceFile result("f.yaml", spliced(file, {{root.span(), {edit}}}));
        document = apply_edits(root, std::span(&edit, 1));
        RC_ASSERT(documents_of(result) == documents);

        // The edit is the entry that it names, or the collection that it adds to or empties.
        auto path = edit.path;
        const auto& parent = value_at(root, Path(path.begin(), path.end() - 1));
        const bool is_new = value_at(root, path).is_missing();
        if (is_new || (edit.kind == Remove && parent.members().size() + parent.items().size() == 1)) path.pop_back();
        const auto& old = value_at(root, path);
        const auto before = file.text();
        const auto after = result.text();
        std::size_t begin = old.span().begin;
        std::size_t end = old.span().end;
        const bool only_inserts = (is_new || edit.kind == Append) && !old.empty();
        const bool is_scalar_swap = edit.kind == Set && !is_new && !old.text().empty() && !edit.value.text().empty() &&
                                    before.substr(begin, end - begin).find('\n') == k_none;
        if (edit.kind != Rename && !is_scalar_swap) {
          // An entry owns its dash, the commas and blank space around it, and the comment that ends its line.
          begin = before.substr(0, with_dash(before, begin)).find_last_not_of(" \r\n-,") + 1;
          end = std::min(before.find_first_not_of(" ,", end), before.size());
          if (before.substr(end).starts_with('#')) end = before.find('\n', end);
          end = std::min(before.find_first_not_of(" \r\n", end), before.size());
        }
        const auto head = before.substr(0, begin);
        const auto tail = before.substr(end);
        RC_ASSERT(after.ends_with(tail));
        if (!after.starts_with(head)) {
          // Only a last entry that goes may reach back, for the comma before the comments above it.
          const auto comma = head.rfind(',');
          RC_ASSERT(edit.kind == Remove && comma != k_none);
          RC_ASSERT(after.starts_with(std::string(head.substr(0, comma)).append(head.substr(comma + 1))));
        }
        if (only_inserts) {
          const auto kept = substance(before);
          const auto all = substance(after);
          const auto same = static_cast<std::size_t>(std::ranges::mismatch(kept, all).in1 - kept.begin());
          RC_ASSERT(all.ends_with(kept.substr(same)));
        }
      },
      600);
}

}  // namespace
}  // namespace podfit

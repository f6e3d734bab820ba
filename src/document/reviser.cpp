#include "document/reviser.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "document/alignment.hpp"
#include "document/flow_entries.hpp"
#include "document/json_reader.hpp"

namespace podfit {
namespace {

bool is_alias(const Layout& node) { return node.form == Form::Alias; }
bool is_block_scalar(const Layout& node) { return node.form == Form::BlockScalar; }

/// Whether `wanted` can be reached by changing the entries of `node`.
bool is_alike(const Layout& node, const Value& wanted) {
  return node.value.type() == wanted.type() && has_entries(node.value) && has_entries(wanted);
}

class Reviser {
 public:
  Reviser(WrittenDocuments& documents, const WrittenDocument& document)
      : m_documents(documents),
        m_document(document),
        m_text(document.text()),
        m_style(document.style),
        m_writer(m_style, [this](const Value& value, bool in_flow) { return recall(value, in_flow); }) {
    find_node(document.root, [this](const Layout& node) {
      if (is_alias(node)) m_aliases.try_emplace(node.anchor, &node);
      return false;
    });
  }

  Revision revise(const Value& wanted, std::span<const Value> added) {
    auto text = root(wanted);
    // Only now is it known which comments have moved with their text, and so must not stay behind as well.
    if (!m_reused.empty()) text = root(wanted);
    m_is_in_document = false;
    for (const auto& object : added) text += following_document(object);
    if (!added.empty() && yaml_follows_json() && !rest_of_file().starts_with("---")) text += m_style.newline + "---";
    return {std::move(text), m_doubt};
  }

 private:
  std::string slice(std::size_t begin, std::size_t end) const {
    return begin < end ? std::string(m_text.substr(begin, end - begin)) : std::string();
  }

  std::string_view rest_of_file() const {
    const auto rest = m_document.file->text().substr(m_document.end);
    return rest.substr(std::min(rest.size(), rest.find_first_not_of(k_json_space)));
  }

  /// kubectl turns to YAML only after a single JSON value, so such a file cannot take a second one.
  bool yaml_follows_json() const {
    return m_document.is_read_as_json && !rest_of_file().empty() && !opens_json_object(rest_of_file());
  }

  std::string following_document(const Value& object) const {
    const auto separator = "---" + m_style.newline;
    if (!m_style.is_json) return separator + m_writer.document(object);
    const auto json = m_writer.flow(object, "", entry_indentation(m_text, m_document.root).has_value());
    if (!m_document.is_read_as_json) return separator + json + m_style.newline;
    return m_style.newline + (yaml_follows_json() ? separator : "") + json;
  }

  std::optional<Written> recall(const Value& value, bool in_flow) {
    const auto home = m_document.local(value.span()) ? &m_document : m_documents.around(value.span()).value_or(nullptr);
    const auto* node = home != nullptr && home->style.is_json == m_style.is_json ? home->source_of(value) : nullptr;
    if (node == nullptr) return std::nullopt;
    if (!has_entries(value)) return Written{node->form, {}};
    const bool is_block = node->form == Form::Block;
    const bool is_at_home = home == &m_document && m_is_in_document;
    if ((is_block ? in_flow : node->form != Form::Flow) || (!is_at_home && find_node(*node, is_alias))) return {};
    if (is_at_home) m_reused.insert(node);
    const auto text = home->text();
    const auto end = is_block ? next_line(text, node->end) : node->end;
    return Written{node->form, text.substr(node->content, end - node->content),
                   is_block ? column_of(text, node->content) : indentation(text, node->content).size()};
  }

  void doubt(const Layout& node, const std::string& reason) {
    if (!m_doubt) m_doubt = Error{m_document.place(node.begin) + ": " + reason};
  }

  bool is_shared(const Layout& node) const { return !is_alias(node) && m_aliases.contains(node.anchor); }

  void note_change(const Layout& node) {
    if (!is_shared(node)) return;
    doubt(node, "the anchor &" + node.anchor + " shares this value with " +
                    m_document.place(m_aliases.at(node.anchor)->begin) +
                    ", which the edit would change too; write the value out there, or edit it by hand");
  }

  void note_removal(const Layout& node) {
    if (const auto* shared = find_node(node, [this](const Layout& inner) { return is_shared(inner); })) {
      note_change(*shared);
    }
  }

  void note_borrowed(const Layout& alias) {
    doubt(alias, "the value to edit comes from the anchor &" + alias.anchor +
                     ", where a change would reach its other uses; write the value out here, or edit it by hand");
  }

  /// Notes a change to a member that only `<<` gives.
  void note_merged(const Layout& node, const Value& wanted) {
    const auto is_merge = [](const Layout& entry) { return entry.key == "<<" && entry.value.is_missing(); };
    const auto merge = std::ranges::find_if(node.children, is_merge);
    const auto* alias = merge != node.children.end() ? find_node(*merge, is_alias) : nullptr;
    if (alias == nullptr) return;
    for (const auto& [key, value] : node.value.members()) {
      const auto* own = child_at(node, value.span().begin);
      const bool is_own = own != nullptr && own->value.same_node(value);
      if (is_own ? wanted[key].is_missing() : wanted[key] != value) note_borrowed(*alias);
    }
  }

  std::string root(const Value& wanted) {
    const auto& node = m_document.root;
    if (node.value == wanted) return std::string(m_text);
    if (node.form == Form::Block) {
      return slice(0, block_begin(node)) + block(node, wanted) + slice(next_line(m_text, node.end), m_text.size());
    }
    return slice(0, node.begin) + inline_value(node, wanted, true, false) + slice(node.end, m_text.size());
  }

  /// The key and its colon, or the dash.
  std::string head(const Fate& fate, bool in_flow) const {
    const auto& node = *fate.node;
    if (fate.key == node.key) return slice(node.entry, node.head_end);
    return m_writer.key(fate.key, node.key_form, in_flow) + slice(node.key_end, node.head_end);
  }

  /// What stands between the head and a value that is replaced where it is.
  std::string gap(const Layout& node, bool in_flow) const {
    if (node.is_member() && node.head_end == node.key_end) return ": ";
    const bool needs_space = node.begin == node.end || (!in_flow && node.begin == node.head_end) ||
                             (node.is_member() && node.begin == node.head_end && !m_style.is_json);
    return needs_space ? " " : slice(node.head_end, node.begin);
  }

  /// Takes the place of the text from `begin` to `end` of a value that is not a block.
  std::string inline_value(const Layout& node, const Value& wanted, bool in_flow, bool expands) {
    if (is_alias(node) && is_alike(node, wanted)) {
      // This is right only if the anchor gets the same edit.
      note_borrowed(node);
      return slice(node.begin, node.end);
    }
    if (node.form == Form::Flow && is_alike(node, wanted)) return slice(node.begin, node.content) + flow(node, wanted);
    note_removal(node);
    const auto anchor = node.anchor.empty() || is_alias(node) ? "" : '&' + node.anchor + ' ';
    if (!has_entries(wanted)) return anchor + m_writer.scalar(wanted, node.form, in_flow);
    return anchor + m_writer.flow(wanted, indentation(m_text, node.entry), expands);
  }

  /// Whether the text of the collection went elsewhere as a whole, and took its comments along.
  bool has_moved(const Layout& node, std::span<const Fate> fates) const {
    return m_reused.contains(&node) && std::ranges::none_of(fates, [](auto& fate) { return fate.node && fate.value; });
  }

  std::vector<Fate> fates_of(const Layout& node, const Value& wanted) {
    note_change(node);
    note_merged(node, wanted);
    auto fates = align(m_document, node, wanted);
    for (const auto& fate : fates) {
      if (fate.value == nullptr) note_removal(*fate.node);
    }
    return fates;
  }

  std::string flow(const Layout& node, const Value& wanted) {
    const auto own_lines = entry_indentation(m_text, node);
    const bool expands = own_lines && m_style.is_json;
    const auto fates = fates_of(node, wanted);
    std::optional<std::string_view> indent = own_lines;
    std::vector<FlowEntry> entries;
    for (const auto& fate : fates) {
      auto& text = entries.emplace_back(FlowEntry{fate.node}).text;
      if (fate.value == nullptr) continue;
      const auto& value = *fate.value;
      if (fate.node == nullptr) {
        if (!indent) indent = indentation(m_text, node.content);
        text = wanted.is_array() ? m_writer.flow(value, *indent, expands)
                                 : m_writer.flow_member({std::string(fate.key), value}, Form::Plain, *indent, expands);
      } else if (fate.node->value == value) {
        text = head(fate, true) + slice(fate.node->head_end, fate.node->end);
      } else {
        text = head(fate, true) + gap(*fate.node, true) + inline_value(*fate.node, value, true, expands);
      }
    }
    return join_flow_entries(m_document, node, entries, !has_moved(node, fates));
  }

  /// The start of the first entry's line, or the entry itself if it shares that line with a dash.
  std::size_t block_begin(const Layout& node) const {
    return starts_line(m_text, node.content) ? line_begin(m_text, node.content) : node.content;
  }

  /// From `block_begin` to the end of the last line.
  std::string block(const Layout& node, const Value& wanted) {
    const auto column = column_of(m_text, node.content);
    const std::string indent(column, ' ');
    const auto fates = fates_of(node, wanted);
    const bool keeps_comments = !has_moved(node, fates);
    std::string out;
    auto copied = line_begin(m_text, node.content);
    const Layout* above = nullptr;
    for (const auto& fate : fates) {
      if (fate.node == nullptr) {
        out += indent + (wanted.is_array() ? "-" : m_writer.key(fate.key, Form::Plain, false) + ':');
        out += m_writer.after_head(*fate.value, column, wanted.is_array());
        continue;
      }
      const auto& entry = *fate.node;
      if (keeps_comments) out += slice(copied, line_begin(m_text, entry.entry));
      copied = next_line(m_text, entry.end);
      if (fate.value != nullptr) {
        out += &entry == node.children.data() ? indent : slice(line_begin(m_text, entry.entry), entry.entry);
        out += head(fate, false) + after_head(entry, *fate.value);
        above = &entry;
      } else if (keeps_comments) {
        out += comment_lines(entry, above != nullptr && find_node(*above, is_block_scalar) ? column : m_text.size());
      }
    }
    if (!starts_line(m_text, node.content)) out.erase(0, out.find_first_not_of(k_json_space));
    return out;
  }

  /// The rest of an entry of a block, to the end of its last line.
  std::string after_head(const Layout& node, const Value& wanted) {
    const auto end = next_line(m_text, node.end);
    if (node.value == wanted) return slice(node.head_end, end);
    if (node.form == Form::Block && is_alike(node, wanted)) {
      return slice(node.head_end, block_begin(node)) + block(node, wanted);
    }
    const bool is_block = node.form == Form::Block || node.form == Form::BlockScalar;
    const bool is_filled_flow = node.form == Form::Flow && has_entries(node.value);
    if (!is_block && (!has_entries(wanted) || is_alike(node, wanted) || is_filled_flow)) {
      return gap(node, false) + inline_value(node, wanted, false, false) + slice(node.end, end);
    }
    note_removal(node);
    const auto column = column_of(m_text, node.entry);
    const auto anchor = node.anchor.empty() || is_alias(node) ? "" : " &" + node.anchor;
    const auto comment = head_comment(node);
    if (node.form == Form::BlockScalar) {
      const auto first_line = next_line(m_text, node.content);
      const auto depth = first_line < node.end ? indentation(m_text, first_line).size() : 0;
      const auto text = m_writer.literal(wanted, depth > column ? depth : column + m_style.step.size(), comment);
      if (text) return anchor + ' ' + *text;
    }
    return m_writer.after_head(wanted, column, !node.is_member(), anchor, comment) + comment_lines(node, m_text.size());
  }

  /// The comment that ends the line of the head, with the space before it, unless it is that of an inner entry.
  std::string head_comment(const Layout& node) const {
    const auto end = line_end(m_text, node.head_end);
    auto from = node.head_end;
    if (node.content < end) {
      if (node.form == Form::Block) return {};
      from = node.form == Form::BlockScalar ? node.content : node.end;
    }
    const auto rest = slice(from, end);
    const auto mark = rest.find('#');
    return mark == std::string::npos ? "" : rest.substr(rest.find_last_not_of(" \t", mark - 1) + 1);
  }

  /// The lines of an entry that hold only a comment. None is left deeper than `deepest`, where a block scalar above
  /// would take it for its own text.
  std::string comment_lines(const Layout& entry, std::size_t deepest) const {
    std::string out;
    for (auto line = next_line(m_text, entry.entry); line < entry.end; line = next_line(m_text, line)) {
      const auto depth = indentation(m_text, line).size();
      if (m_text[line + depth] != '#' || is_accounted_for(entry, line + depth)) continue;
      out += slice(line + depth - std::min(depth, deepest), next_line(m_text, line));
    }
    return out;
  }

  /// Whether `offset` is inside a scalar, or inside text that has moved.
  bool is_accounted_for(const Layout& entry, std::size_t offset) const {
    for (const auto* node = &entry; node != nullptr; node = child_at(*node, offset)) {
      if (offset < node->content || offset >= node->end) return false;
      if (m_reused.contains(node) || (node->form != Form::Flow && node->children.empty())) return true;
    }
    return false;
  }

  WrittenDocuments& m_documents;
  const WrittenDocument& m_document;
  std::string_view m_text;
  const Style& m_style;
  StyledWriter m_writer;
  std::unordered_map<std::string_view, const Layout*> m_aliases;  ///< The first use of each anchor.
  std::unordered_set<const Layout*> m_reused;
  bool m_is_in_document = true;  ///< False while the added documents are written.
  std::optional<Error> m_doubt;
};

}  // namespace

Revision revise(WrittenDocuments& documents, const WrittenDocument& document, const Value& wanted,
                std::span<const Value> added) {
  return Reviser(documents, document).revise(wanted, added);
}

}  // namespace podfit

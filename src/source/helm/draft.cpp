#include "source/helm/draft.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/line_diff.hpp"
#include "document/splice.hpp"
#include "document/yaml.hpp"
#include "document/yaml_writer.hpp"
#include "source/helm/trace.hpp"

namespace podfit::helm {
namespace {

std::size_t line_begin(Span span) { return span.file->line_start(span.file->position(span.begin).line); }
std::size_t column_of(Span span) { return span.begin - line_begin(span); }
/// Just past its line ending.
std::size_t line_end(Span span) {
  return std::min(span.file->text().find('\n', span.end), span.file->text().size() - 1) + 1;
}

/// Lines to put in at `at`, with the file's line endings.
std::string lines_for(const SourceFile& file, std::size_t at, std::string_view yaml, std::size_t column) {
  const std::string_view newline = file.text().find("\r\n") != k_nowhere ? "\r\n" : "\n";
  std::string text(at > 0 && file.text()[at - 1] != '\n' ? newline : "");
  for (const auto line : split_lines(yaml))
    text.append(column, ' ').append(line.substr(0, line.size() - 1)).append(newline);
  return text;
}

/// The last line of the entry, if no condition or action may go on after it.
Span last_line(const Outline& outline) {
  if (!outline.holes.empty() || !outline.fills.empty()) return {};
  if (outline.children.empty() || !outline.children.back().written) return outline.written;
  const auto& last = outline.children.back();
  return last.block == outline.block ? last_line(last) : Span();
}

class Draft {
 public:
  explicit Draft(Templates& templates) : m_templates(templates), m_values_file(values_file_of(templates)) {
    std::vector<Finding> ignored;
    if (m_values_file == nullptr) return;
    const auto documents = parse_yaml(*m_values_file, ignored);
    if (documents && !documents->empty()) m_document = documents->back();
  }

  Result<> carry(const RenderedObject& rendered, const RenderedEdits& change) {
    for (const auto& route : routes_for(rendered, change.edits)) {
      for (const auto& edit : route.in_values) {
        if (auto added = add_to_values(edit); !added) return added;
      }
      if (!route.in_values.empty() || edit_literal(rendered, route) || insert(rendered, route)) continue;
      return refuse(rendered,
                    "neither a values key nor a plain line of the template gives " + to_string(route.edit.path));
    }
    const auto* file = m_templates.locate(rendered.source).file;
    for (const auto& object : change.added) {
      if (!m_templates.is_on_disk(file)) return refuse(rendered, "a packed chart cannot take a new object");
      const auto end = file->text().size();
      replace(file, {end, end, lines_for(*file, end, "---\n" + to_yaml(for_template(object, rendered)), 0)});
    }
    return {};
  }

  Result<std::vector<EditedFile>> files() {
    for (const auto& [start, literal] : m_literals) {
      const auto text = splice(*literal.alone, std::span(&literal.edits, 1));
      if (!text) return fail(to_string(literal.span) + ": the way this is written keeps the edit from being made");
      replace(start.first, {literal.span.begin, literal.span.end, text->substr(column_of(literal.span))});
    }
    std::vector<EditedFile> files;
    for (auto& [file, replacements] : m_replacements) {
      std::ranges::stable_sort(replacements, {},
                               [](const Replacement& each) { return std::pair(each.begin, each.end); });
      auto& text = files.emplace_back(EditedFile{file, ""}).text;
      std::size_t done = 0;
      for (const auto& each : replacements) {
        if (each.begin < done) return fail(file->name() + ": two edits would change the same lines");
        text.append(file->text().substr(done, each.begin - done)).append(each.text);
        done = each.end;
      }
      text.append(file->text().substr(done));
    }
    if (!m_values_edits.empty()) {
      auto text = edited_values();
      if (!text) return fail(text.error());
      files.push_back({m_values_file, std::move(*text)});
    }
    std::ranges::sort(files, {}, [](const EditedFile& each) { return each.file->name(); });
    return files;
  }

 private:
  struct Replacement {
    std::size_t begin;
    std::size_t end;
    std::string text;

    bool operator==(const Replacement&) const = default;
  };

  /// A member of a template that has no action in it, and so can be edited as YAML.
  struct Literal {
    Span span;
    std::shared_ptr<const SourceFile> alone;
    ObjectEdits edits;
  };

  tl::unexpected<Error> refuse(const RenderedObject& rendered, const std::string& reason) {
    const auto* file = m_templates.locate(rendered.source).file;
    return fail((file != nullptr ? file->name() : rendered.source) + ": " + reason);
  }

  Result<> add_to_values(Edit edit) {
    std::error_code error;
    if (m_values_file == nullptr || !std::filesystem::is_regular_file(m_values_file->name(), error))
      return fail(m_templates.release().chart.path + ": no values file can take " + name_of_key(edit.path));
    if (const auto overrider = overrider_of(m_templates, edit.path); !overrider.empty())
      return fail(m_values_file->name() + ": " + name_of_key(edit.path) + " is overridden by " + overrider);
    if (std::ranges::count(m_asked, edit) > 0) return {};
    m_asked.push_back(edit);

    // A list replaces the one below it, so the file needs all of its items.
    auto list = edit.path;
    list.erase(std::ranges::find_if(list, [](const auto& step) { return step.index() == 1; }), list.end());
    if (list.size() < edit.path.size() || edit.kind == Edit::Kind::Append) {
      const auto& inherited = value_at(m_templates.values().merged(), list);
      if (!inherited.empty() && !value_at(apply_edits(m_document, m_values_edits), list).is_array())
        m_values_edits.push_back({Edit::Kind::Set, list, placed_at(inherited, {})});
    } else if (edit.kind == Edit::Kind::Remove && value_at(m_templates.values().without(m_values_file), edit.path)) {
      edit = {Edit::Kind::Set, edit.path, Value::null()};
    }
    m_values_edits.push_back({edit.kind, edit.path, placed_at(edit.value, {})});
    return {};
  }

  Result<std::string> edited_values() const {
    const auto text = m_values_file->text();
    if (m_document.is_missing())
      return std::string(text) + lines_for(*m_values_file, text.size(), to_yaml(apply_edits({}, m_values_edits)), 0);
    const ObjectEdits edits{m_document.span(), m_values_edits};
    return splice(*m_values_file, std::span(&edits, 1));
  }

  /// The same line may give several objects, and each asks for the same edit.
  void replace(const SourceFile* file, Replacement replacement) {
    auto& all = m_replacements[file];
    if (std::ranges::count(all, replacement) == 0) all.push_back(std::move(replacement));
  }

  /// All lines of the entry, if they hold no action.
  Span literal_lines(const Outline* outline) const {
    if (outline == nullptr || !m_templates.is_on_disk(outline->written.file)) return {};
    const auto last = last_line(*outline);
    if (last.file != outline->written.file || last.end < outline->written.begin) return {};
    const Span span{last.file, outline->written.begin, static_cast<std::uint32_t>(line_end(last))};
    return span.file->text().substr(span.begin, span.end - span.begin).find("{{") == k_nowhere ? span : Span();
  }

  bool edit_literal(const RenderedObject& rendered, const Route& route) {
    const auto& path = route.edit.path;
    for (std::size_t depth = 1; depth < route.chain.size(); ++depth) {
      const auto span = literal_lines(route.chain[depth].outline);
      if (!span) continue;
      const auto text = span.file->text();
      if (depth == path.size() && route.edit.kind == Edit::Kind::Remove) {
        if (!trim(text.substr(line_begin(span), column_of(span))).empty()) return false;
        replace(span.file, {line_begin(span), span.end, ""});
        return true;
      }
      const auto* key = std::get_if<std::string>(&path[depth - 1]);
      if (key == nullptr) continue;
      const auto alone = std::make_shared<const SourceFile>(
          span.file->name(), std::string(column_of(span), ' ').append(text.substr(span.begin, span.end - span.begin)));
      const auto written = first_document(alone.get());
      const auto split_at = path.begin() + static_cast<std::ptrdiff_t>(depth);
      if (written[*key] != value_at(rendered.object, {path.begin(), split_at})) continue;
      auto& edits = m_literals.try_emplace({span.file, span.begin}, Literal{span, alone, {written.span()}})
                        .first->second.edits.edits;
      const Edit edit{route.edit.kind, {split_at - 1, path.end()}, placed_at(route.edit.value, {})};
      if (std::ranges::count(edits, edit) == 0) edits.push_back(edit);
      return true;
    }
    return false;
  }

  /// Adds a member or an item among lines that have actions, outside any condition of theirs.
  bool insert(const RenderedObject& rendered, const Route& route) {
    const auto& [kind, path, value] = route.edit;
    const auto* parent = route.chain.empty() ? nullptr : route.chain.back().outline;
    const bool is_item = kind == Edit::Kind::Append;
    if (parent == nullptr || !parent->written || (!is_item && !value_at(rendered.object, path).is_missing()))
      return false;

    Span after;
    auto column = column_of(parent->written) + 2;
    for (const auto& child : parent->children) {
      if (child.written.file == parent->written.file) column = column_of(child.written);
      const auto last = child.written && child.block == parent->block ? last_line(child) : Span();
      if (last || is_item) after = last;
    }
    if (!after && !is_item && !parent->is_item) after = parent->written;
    if (!m_templates.is_on_disk(after.file)) return false;
    const auto added =
        is_item ? Value::array({value}) : Value::object().with(std::get<std::string>(path.back()), value);
    const auto at = line_end(after);
    replace(after.file, {at, at, lines_for(*after.file, at, to_yaml(added), column)});
    return true;
  }

  Templates& m_templates;
  const SourceFile* m_values_file;
  Value m_document;
  std::vector<Edit> m_asked;
  std::vector<Edit> m_values_edits;
  std::map<std::pair<const SourceFile*, std::uint32_t>, Literal> m_literals;
  std::map<const SourceFile*, std::vector<Replacement>> m_replacements;
};

}  // namespace

Result<std::vector<EditedFile>> draft(Templates& templates, std::span<const RenderedObject> objects,
                                      std::span<const RenderedEdits> changes) {
  Draft result(templates);
  for (const auto& change : changes) {
    if (auto own = dormant_template_for(objects, change); !own.empty()) return fail(std::move(own));
    if (const auto carried = result.carry(objects[change.index], change); !carried) return fail(carried.error());
  }
  return result.files();
}

}  // namespace podfit::helm

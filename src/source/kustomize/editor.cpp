#include "source/kustomize/editor.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "base/invoked.hpp"
#include "document/splice.hpp"
#include "document/yaml_writer.hpp"
#include "model/kinds.hpp"
#include "source/kustomize/build.hpp"
#include "source/kustomize/changes.hpp"

namespace podfit::kustomize {
namespace {

using Role = Document::Role;

Path parent_of(const Path& path) { return {path.begin(), path.end() - 1}; }

bool encloses(Span outer, Span inner) {
  return outer && outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

/// The paths below `path` of the values that have the span and the type of `wanted`, the outermost first.
void find_written(const Value& tree, const Value& wanted, Path& path, std::vector<Path>& found) {
  if (tree.span() == wanted.span() && tree.type() == wanted.type()) found.push_back(path);
  const auto descend = [&](const auto& step, const Value& child) {
    path.emplace_back(step);
    find_written(child, wanted, path, found);
    path.pop_back();
  };
  for (const auto& [key, value] : tree.members()) descend(key, value);
  for (std::size_t index = 0; index < tree.items().size(); ++index) descend(index, tree.at(index));
}

std::vector<Path> find_written(const Value& tree, const Value& wanted) {
  Path path;
  std::vector<Path> found;
  find_written(tree, wanted, path, found);
  return found;
}

/// The edits of the user's documents that stand for edits of built objects.
class Draft {
 public:
  Draft(const Tree& tree, bool prefers_own_patches) : m_tree(tree), m_prefers_own_patches(prefers_own_patches) {}

  bool used_own_patch() const { return m_used_own_patch; }

  Result<> carry(const Traced& traced, const RenderedEdits& change, std::span<const Traced> objects) {
    const auto after = apply_edits(traced.object, change.edits);
    const auto edits = atomic_edits(traced.object, change.edits);
    m_touched_shared = false;
    for (const auto& edit : edits) {
      Result<> carried;
      if (edit.kind == Edit::Kind::Remove) {
        carried = remove(traced, edit.path, after,
                         std::ranges::any_of(edits, [&](const Edit& each) { return replaces(traced, each, edit); }));
      } else {
        carried = is_addition(traced, edit) ? add(traced, edit, objects) : rewrite(traced, edit);
      }
      if (!carried) return carried;
    }
    for (const auto& object : change.added) {
      if (auto placed = place_beside(traced, object, edits.empty() || m_touched_shared); !placed) return placed;
    }
    return {};
  }

  /// `unwritten` keeps an empty file for each that is new.
  Result<std::vector<EditedFile>> files(std::map<std::string, SourceFile>& unwritten) {
    if (auto settled = settle_patches(); !settled) return fail(settled.error());
    std::vector<EditedFile> files;
    for (const auto& file : m_tree.files) {
      std::vector<ObjectEdits> changes;
      for (const auto& [document, sheet] : m_sheets) {
        if (!document->inline_in && !sheet.root.empty() && sheet.edits.object.file == file.get())
          changes.push_back(sheet.edits);
      }
      if (changes.empty()) continue;
      auto text = splice(*file, changes);
      if (!text) return fail(text.error());
      files.push_back({file.get(), std::move(*text)});
    }
    for (const auto& [path, text] : m_new_files)
      files.push_back({&unwritten.try_emplace(path, path, "").first->second, text});
    return files;
  }

 private:
  struct Sheet {
    Value root;  ///< As the edits so far leave it.
    ObjectEdits edits;
  };

  struct Place {
    const Document* document;
    Path path;
  };

  static bool is_addition(const Traced& traced, const Edit& edit) {
    return edit.kind == Edit::Kind::Append || value_at(traced.object, edit.path).is_missing();
  }

  /// Whether one mapping gains a field for the one that it loses, as when a required rule becomes a preferred one.
  static bool replaces(const Traced& traced, const Edit& addition, const Edit& removal) {
    auto field = removal.path;
    if (field.back().index() == 1) field.pop_back();
    return is_addition(traced, addition) && parent_of(addition.path) == parent_of(field);
  }

  static std::string subject(const Traced& traced, const Path& path) {
    return to_string(path) + " of " + name_of(traced.object).str();
  }

  const Value& root_of(const Document& document) const {
    const auto sheet = m_sheets.find(&document);
    return sheet != m_sheets.end() ? sheet->second.root : document.root;
  }

  Sheet& sheet_of(const Document& document) {
    m_touched_shared |= is_shared(document);
    const auto span = document.inline_in ? document.own_span : document.root.span();
    return m_sheets.try_emplace(&document, Sheet{document.root, {span}}).first->second;
  }

  void write(const Document& document, Edit edit) {
    auto& sheet = sheet_of(document);
    sheet.root = apply_edits(sheet.root, std::span(&edit, 1));
    sheet.edits.edits.push_back(std::move(edit));
  }

  bool is_shared(const Document& document) const { return kustomize::is_shared(m_tree, document.root.span().file); }

  bool is_editable(const Document& document) const {
    return std::ranges::any_of(m_tree.files, [&](const auto& file) { return file.get() == document.root.span().file; });
  }

  /// Where `value` is written as it is built. An only child can span the same text as its parent, so the key decides.
  std::optional<Place> find(const Value& value, const Path& built_at) const {
    for (const auto& document : m_tree.documents) {
      if (!encloses(document.root.span(), value.span()) || !is_editable(document)) continue;
      for (auto& path : find_written(root_of(document), value)) {
        const bool is_operand = document.role == Role::JsonPatch && path.size() == 2;
        const bool is_same_field =
            path.empty() || built_at.empty()
                ? path.empty() && built_at.empty()
                : path.back() == built_at.back() || path.back().index() + built_at.back().index() == 2;
        const bool is_setting = document.role == Role::Settings && !value.is_object() && !value.is_array();
        if ((is_same_field || is_operand || is_setting) && value_at(root_of(document), path).text() == value.text())
          return Place{&document, std::move(path)};
      }
    }
    return std::nullopt;
  }

  Result<Place> locate(const Traced& traced, const Path& path) const {
    const auto& value = value_at(traced.object, path);
    if (auto place = find(value, path)) return std::move(*place);
    return fail((value.span() ? to_string(value.span()) : m_tree.path) + ": " + subject(traced, path) +
                " is not written as it is built in any file of the kustomization");
  }

  static tl::unexpected<Error> refuse_shared(const Traced& traced, const Path& path, const std::string& step = {}) {
    return fail(
        to_string(value_at(traced.object, path).span()) + ": " + subject(traced, path) +
        " is written in a shared base, where changing it would change other overlays too; to change them all, " +
        (step.empty() ? "edit it there" : step) + " by hand, or run " + own_command("fix") + " on the base");
  }

  Result<> rewrite(const Traced& traced, const Edit& edit) {
    const auto place = locate(traced, edit.path);
    if (!place) return fail(place.error());
    const auto& [document, path] = *place;
    if (is_shared(*document)) return refuse_shared(traced, edit.path, rewriting(traced.object, edit));
    if (edit.kind == Edit::Kind::Rename && document->role == Role::JsonPatch && path.size() == 2) {
      write(*document, {Edit::Kind::Set, {path.front(), "path"}, json_operation(traced.object, edit)["path"]});
    } else {
      write(*document, {edit.kind, path, edit.value});
    }
    return {};
  }

  Result<> remove(const Traced& traced, const Path& built_at, const Value& after, bool is_replaced) {
    const auto place = locate(traced, built_at);
    if (!place) return fail(place.error());
    if (is_replaced && is_shared(*place->document)) return refuse_shared(traced, built_at);
    remove_patched_parts(value_at(traced.object, built_at), built_at, after);
    if (const auto again = locate(traced, built_at)) erase(*again, after);
    return {};
  }

  /// Later patches would bring back what they add to a value that is gone, or would fail.
  void remove_patched_parts(const Value& value, const Path& built_at, const Value& after) {
    const auto visit = [&](const Value& part, const Path& path) {
      remove_patched_parts(part, path, after);
      if (encloses(value.span(), part.span())) return;
      if (const auto place = find(part, path); place && place->document->entry) erase(*place, after);
    };
    for (const auto& [key, member] : value.members()) visit(member, built_at / Path{key});
    for (std::size_t index = 0; index < value.items().size(); ++index) visit(value.at(index), built_at / Path{index});
  }

  void erase(const Place& place, const Value& after) {
    const auto& document = *place.document;
    auto path = place.path;
    if (document.role == Role::JsonPatch && path.size() == 2) {
      // What an operation replaces is there without it.
      if (value_at(root_of(document), {path.front(), "op"}).text() == "replace") {
        write(document, {Edit::Kind::Set, {path.front(), "op"}, Value::string("remove")});
      } else {
        path.pop_back();
      }
    }
    // An entry of `replicas` is nothing without its count.
    if (document.role == Role::Settings && path.size() == 3 && to_string(path).starts_with("replicas["))
      path.pop_back();
    // The mappings that only led a merge patch to the value go with it.
    while (document.role == Role::MergePatch && path.size() > 1 && path[path.size() - 2].index() == 0) {
      const auto& parent = value_at(root_of(document), parent_of(path));
      if (parent.members().size() + parent.items().size() > 1 || !find_written(after, parent).empty()) break;
      path.pop_back();
    }
    write(document, {Edit::Kind::Remove, path});
  }

  /// The last patch of the target's own that is for this object alone.
  const Document* own_patch(const Traced& traced, std::span<const Traced> objects) const {
    const auto* last = traced.patches.empty() ? nullptr : traced.patches.back();
    const auto is_patched = [&](const Traced& each) { return std::ranges::count(each.patches, last) > 0; };
    const bool fits =
        last != nullptr && is_editable(*last) && !is_shared(*last) && std::ranges::count_if(objects, is_patched) == 1;
    return fits && m_prefers_own_patches ? last : nullptr;
  }

  Result<> add(const Traced& traced, const Edit& edit, std::span<const Traced> objects) {
    const bool appends = edit.kind == Edit::Kind::Append;
    const auto place = locate(traced, appends ? edit.path : parent_of(edit.path));
    const auto* patch = own_patch(traced, objects);
    if (patch != nullptr && (!place || place->document != patch)) {
      const auto own = patch->role == Role::JsonPatch
                           ? std::vector<Edit>{{Edit::Kind::Append, {}, json_operation(traced.object, edit)}}
                           : merge_patch_edits(root_of(*patch), traced.object, edit);
      for (const auto& each : own) write(*patch, each);
      m_used_own_patch |= !own.empty();
      if (!own.empty()) return {};
    }
    if (!place) return fail(place.error());
    write(*place->document, {edit.kind, appends ? place->path : place->path / Path{edit.path.back()}, edit.value});
    return {};
  }

  /// What stands in for a fault of the overlay's own stays in the overlay, in a new file.
  Result<> place_beside(const Traced& traced, const Value& object, bool may_be_shared) {
    if (const auto* beside = traced.source; beside != nullptr && (may_be_shared || !is_shared(*beside))) {
      sheet_of(*beside).edits.added.push_back(as_resource(object, traced, beside->root));
      return {};
    }
    if (!m_tree.written)
      return fail(m_tree.root().folder + ": no kustomization can list the new " + name_of(object).str());
    const auto resource = as_resource(object, traced, traced.after_patches);
    const auto path = new_resource_file(m_tree, resource);
    auto& text = m_new_files[path.string()];
    if (text.empty())
      write(m_tree.documents.front(), {Edit::Kind::Append, {"resources"}, Value::string(path.filename().string())});
    text += (text.empty() ? "" : "---\n") + to_yaml(resource);
    return {};
  }

  /// Puts the edited text of inline patches into their strings, and drops the entry of any patch that has nothing left,
  /// which kustomize would refuse.
  Result<> settle_patches() {
    std::map<const SourceFile*, std::vector<ObjectEdits>> changes;
    std::vector<const Document*> patches;
    for (const auto& [document, sheet] : m_sheets) {
      if (sheet.root.empty()) patches.push_back(document);
      if (sheet.root.empty() || !document->inline_in) continue;
      auto& same_string = changes[document->own_text.get()];
      if (same_string.empty()) patches.push_back(document);
      same_string.push_back(sheet.edits);
    }
    for (const auto* patch : patches) {
      const bool is_spent = root_of(*patch).empty();
      const auto& value = is_spent ? patch->entry : patch->inline_in;
      const auto holder = std::ranges::find_if(m_tree.documents, [&](const Document& each) {
        return !each.inline_in && encloses(each.root.span(), value.span());
      });
      const auto paths = holder != m_tree.documents.end() ? find_written(root_of(*holder), value) : std::vector<Path>();
      if (paths.empty() || paths.front().empty())
        return fail(to_string(value.span()) + ": this patch cannot be edited where it is written");
      const auto& path = paths.front();
      if (is_spent) {
        const bool is_last = value_at(root_of(*holder), parent_of(path)).items().size() == 1;
        write(*holder, {Edit::Kind::Remove, is_last ? parent_of(path) : path});
        continue;
      }
      const auto text = splice(*patch->own_text, changes[patch->own_text.get()]);
      if (!text) return fail(text.error());
      write(*holder, {Edit::Kind::Set, path, Value::string(*text)});
    }
    return {};
  }

  const Tree& m_tree;
  bool m_prefers_own_patches;
  bool m_used_own_patch = false;
  bool m_touched_shared = false;
  std::map<const Document*, Sheet> m_sheets;
  std::map<std::string, std::string> m_new_files;
};

/// A new object may gain what the layers give to all: affixes, a namespace, labels and annotations.
bool is_built_from(const Value& built, const Value& added, std::string_view field = {}) {
  if (field == "metadata") {
    return built["name"].text().find(added["name"].text()) != std::string_view::npos &&
           (!built["namespace"] || !added["namespace"] || built["namespace"] == added["namespace"]);
  }
  if (!added.is_object() || !built.is_object()) return built == added;
  return std::ranges::all_of(
             added.members(),
             [&](const Member& each) { return is_built_from(built[each.key], each.value, each.key); }) &&
         (field.empty() || built.members().size() == added.members().size());
}

class Editor final : public SourceEditor {
 public:
  Editor(std::unique_ptr<const Tree> tree, std::vector<Traced> objects)
      : m_tree(std::move(tree)), m_objects(std::move(objects)) {}

  Result<std::vector<EditedFile>> edit(std::span<const RenderedEdits> changes) const override {
    Draft draft(*m_tree, true);
    auto files = attempt(draft, changes);
    if (files || !draft.used_own_patch()) return files;
    Draft in_sources(*m_tree, false);
    auto others = attempt(in_sources, changes);
    return others ? others : files;
  }

  std::string suggest(std::span<const RenderedEdits> changes) const override {
    return suggestion(*m_tree, m_objects, changes);
  }

 private:
  Result<std::vector<EditedFile>> attempt(Draft& draft, std::span<const RenderedEdits> changes) const {
    for (const auto& change : changes) {
      if (auto carried = draft.carry(m_objects.at(change.index), change, m_objects); !carried)
        return fail(carried.error());
    }
    auto files = draft.files(m_unwritten);
    if (!files || files->empty()) return files;
    if (auto proved = prove(*files, changes); !proved) return fail(proved.error());
    return files;
  }

  Result<> prove(std::span<const EditedFile> files, std::span<const RenderedEdits> changes) const {
    auto built = build(*m_tree, files);
    if (!built) return fail("with the edit, " + built.error().message);
    const auto take = [&](const auto& fits) {
      const auto found = std::ranges::find_if(*built, fits);
      if (found == built->end()) return false;
      built->erase(found);
      return true;
    };
    const auto refuse = [&](const std::string& result) {
      return fail(files.front().file->name() + ": with the edit, kustomize " + result);
    };
    for (std::size_t index = 0; index < m_objects.size(); ++index) {
      auto wanted = m_objects[index].object;
      for (const auto& change : changes) wanted = change.index == index ? apply_edits(wanted, change.edits) : wanted;
      if (take([&](const Value& each) { return each == wanted; })) continue;
      return refuse(
          (wanted.same_node(m_objects[index].object) ? "would also change " : "would not build the intended ") +
          name_of(wanted).str());
    }
    for (const auto& change : changes) {
      for (const auto& added : change.added) {
        const auto& neighbour = m_objects[change.index];
        const auto stem = as_resource(added, neighbour, neighbour.source != nullptr ? neighbour.source->root : Value());
        const auto wanted = added.with({"metadata", "name"}, stem["metadata"]["name"]);
        if (!take([&](const Value& each) { return is_built_from(each, wanted); }))
          return refuse("would not build the intended " + name_of(added).str());
      }
    }
    return built->empty() ? Result<>() : refuse("would also build " + name_of(built->front()).str());
  }

  std::unique_ptr<const Tree> m_tree;
  std::vector<Traced> m_objects;
  mutable std::map<std::string, SourceFile> m_unwritten;
};

}  // namespace

std::shared_ptr<const SourceEditor> make_editor(std::unique_ptr<const Tree> tree, std::vector<Traced> objects) {
  return std::make_shared<const Editor>(std::move(tree), std::move(objects));
}

}  // namespace podfit::kustomize

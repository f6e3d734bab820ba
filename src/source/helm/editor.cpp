#include "source/helm/editor.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/splice.hpp"
#include "source/helm/draft.hpp"
#include "source/helm/output.hpp"

namespace podfit::helm {
namespace {

bool has_step(const Path& path, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(path, [&](const auto& step) {
    const auto* key = std::get_if<std::string>(&step);
    return key != nullptr && std::ranges::count(keys, *key) > 0;
  });
}

/// An annotation that is there to restart pods when their configuration changes.
bool is_checksum(const Path& path) {
  const auto* key = path.empty() ? nullptr : std::get_if<std::string>(&path.back());
  return key != nullptr && has_step(path, {"annotations"}) && lowercase(*key).find("checksum") != std::string::npos;
}

/// One value, in four versions of its object.
struct Versions {
  Value got;
  Value wanted;
  Value before;
  Value again;  ///< From the same input as `before`.

  Versions operator[](const Path::value_type& step) const {
    return {value_at(got, {step}), value_at(wanted, {step}), value_at(before, {step}), value_at(again, {step})};
  }
};

/// Where the new rendering is not as wanted.
std::optional<Path> first_difference(const Versions& versions, const Path& path) {
  const auto& [got, wanted, before, again] = versions;
  if (got == wanted) return std::nullopt;
  std::optional<Path> found;
  const auto compare = [&](const Path::value_type& step) {
    if (!found) found = first_difference(versions[step], path / Path{step});
  };
  if (got.is_object() && wanted.is_object()) {
    for (const auto& member : wanted.members()) compare(member.key);
    for (const auto& member : got.members()) {
      if (wanted[member.key].is_missing()) compare(member.key);
    }
    return found;
  }
  if (got.is_array() && wanted.is_array() && got.items().size() == wanted.items().size()) {
    for (std::size_t index = 0; index < got.items().size(); ++index) compare(index);
    return found;
  }
  const bool are_scalars = !got.text().empty() && !wanted.text().empty();
  // What is random or the time differs anyway.
  if (are_scalars && wanted == before && (before != again || is_checksum(path))) return std::nullopt;
  if (are_scalars && got.text() == wanted.text() && has_step(path, {"resources", "hard", "limits", "sizeLimit"}))
    return std::nullopt;
  // A template leaves out the mapping or list that the edit has emptied.
  if (!before.empty() && before.text().empty() && wanted.empty() && got.empty()) return std::nullopt;
  return path;
}

std::string title_of(const Value& object) { return object["kind"].str() + ' ' + object["metadata"]["name"].str(); }

class ChartEditor final : public SourceEditor {
 public:
  explicit ChartEditor(std::vector<RenderedObject> objects)
      : m_objects(std::move(objects)), m_templates(m_objects.front().templates) {}

  Result<std::vector<EditedFile>> edit(std::span<const RenderedEdits> changes) const override {
    auto files = draft(*m_templates, m_objects, changes);
    if (!files || files->empty()) return files;
    if (const auto proved = prove(*files, changes); !proved)
      return fail(files->front().file->name() + ": with the edit, " + proved.error().message);
    return files;
  }

  std::string suggest(std::span<const RenderedEdits> changes) const override { return suggestion(m_objects, changes); }

 private:
  /// `fix` asks again for the edits that it has taken.
  Result<std::vector<Value>> render(std::span<const EditedFile> files) const {
    std::string key;
    for (const auto& [file, text] : files) key.append(file->name()).append(1, '\0').append(text).append(1, '\0');
    auto output = m_outputs.find(key);
    if (output == m_outputs.end()) output = m_outputs.emplace(key, m_templates->release().render(files)).first;
    if (!output->second) return fail(output->second.error());
    const auto& text = *output->second;
    return read_sections(text, sections_of(text), std::identity()).map([](const std::vector<Rendering>& renderings) {
      std::vector<Value> objects;
      for (const auto& slot : slots_of(renderings)) objects.push_back(renderings[slot.rendering].objects[slot.object]);
      return objects;
    });
  }

  Result<> prove(std::span<const EditedFile> files, std::span<const RenderedEdits> changes) const {
    auto got = render(files);
    if (!got) return fail(got.error());
    std::vector<Value> wanted;
    wanted.reserve(m_objects.size());
    for (const auto& each : m_objects) wanted.push_back(each.object);
    for (const auto& change : changes) {
      wanted[change.index] = apply_edits(wanted[change.index], change.edits);
      for (const auto& added : change.added) {
        const auto found = std::ranges::find(*got, like_neighbour(added, m_objects[change.index].object));
        if (found == got->end()) return fail("helm does not give " + title_of(added));
        got->erase(found);
      }
    }
    if (got->size() != wanted.size())
      return fail("helm gives " + counted(std::ssize(*got), "object") + ", not " + std::to_string(wanted.size()));

    for (std::size_t index = 0; index < wanted.size(); ++index) {
      const auto& before = m_objects[index].object;
      Versions versions{(*got)[index], wanted[index], before, before};
      if (!first_difference(versions, {})) continue;
      if (const auto& again = rendered_again(); again.size() == wanted.size()) versions.again = again[index];
      if (const auto path = first_difference(versions, {})) {
        const bool is_edited = value_at(before, *path) != value_at(wanted[index], *path);
        return fail((is_edited ? "helm does not give the intended " : "helm also changes ") + to_string(*path) +
                    " of " + title_of(before));
      }
    }
    return {};
  }

  const std::vector<Value>& rendered_again() const {
    if (!m_again) m_again = render({}).value_or(std::vector<Value>());
    return *m_again;
  }

  std::vector<RenderedObject> m_objects;
  std::shared_ptr<Templates> m_templates;
  mutable std::map<std::string, Result<std::string>> m_outputs;
  mutable std::optional<std::vector<Value>> m_again;
};

class OutputEditor final : public SourceEditor {
 public:
  explicit OutputEditor(std::vector<RenderedObject> objects) : m_objects(std::move(objects)) {}

  Result<std::vector<EditedFile>> edit(std::span<const RenderedEdits> changes) const override {
    std::vector<EditedFile> files;
    std::map<const SourceFile*, std::vector<ObjectEdits>> edits;
    for (const auto& change : changes) {
      const auto& object = m_objects[change.index].object;
      auto& own = edits[object.span().file];
      if (own.empty()) files.push_back({object.span().file, ""});
      own.push_back({object.span(), change.edits});
      for (const auto& added : change.added) own.back().added.push_back(like_neighbour(added, object));
    }
    for (auto& [file, text] : files) {
      auto spliced = splice(*file, edits[file]);
      if (!spliced) return fail(spliced.error());
      text = std::move(*spliced);
    }
    return files;
  }

  std::string suggest(std::span<const RenderedEdits> changes) const override { return suggestion(m_objects, changes); }

 private:
  std::vector<RenderedObject> m_objects;
};

}  // namespace

std::shared_ptr<const SourceEditor> chart_editor(std::vector<RenderedObject> objects) {
  return std::make_shared<const ChartEditor>(std::move(objects));
}

std::shared_ptr<const SourceEditor> output_editor(std::vector<RenderedObject> objects) {
  return std::make_shared<const OutputEditor>(std::move(objects));
}

}  // namespace podfit::helm

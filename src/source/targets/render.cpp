#include "source/targets/render.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "document/splice.hpp"
#include "source/helm/helm.hpp"
#include "source/kustomize/kustomize.hpp"
#include "source/targets/declared.hpp"
#include "source/targets/post_build.hpp"

namespace podfit {
namespace {

using targets::append;

Result<Manifests> render_source(const TargetSource& source, Delivery::Tool tool, const std::string& namespace_name) {
  if (source.kind == TargetSource::Kind::Kustomize) return build_kustomization(source);
  if (source.kind == TargetSource::Kind::Helm)
    return render_chart(source, source.release_namespace.empty() ? namespace_name : source.release_namespace);
  const bool is_all_named = source.found.empty() && !source.paths.empty();
  // Argo CD and Flux would read the file whatever the settings say.
  const auto* way_out = tool == Delivery::Tool::Kubectl
                            ? "to leave the file out, list it in .podfit.yaml, as in `{version: 1, exclude: [PATH]}`"
                            : "";
  auto manifests =
      is_all_named ? read_manifests(source.paths, way_out) : gather_manifests(source.paths, source.found, way_out);
  if (manifests) trace_helm_output(*manifests);
  return manifests;
}

/// Where an object of a target came from.
struct Place {
  std::shared_ptr<const SourceEditor> editor;  ///< Null for a plain file.
  std::size_t index;                           ///< Among the objects of its source.
  Span span;
  bool has_variables;
};

/// Hands each edit to the source that its object came from.
class JoinedEditor : public SourceEditor {
 public:
  explicit JoinedEditor(std::vector<Place> places) : m_places(std::move(places)) {}

  Result<std::vector<EditedFile>> edit(std::span<const RenderedEdits> changes) const override {
    std::vector<std::pair<const SourceFile*, std::vector<ObjectEdits>>> plain;
    for (const auto& change : changes) {
      const auto& place = m_places.at(change.index);
      if (place.has_variables) return fail("Flux substitutes variables in the object, which an edit could overwrite");
      if (!place.editor) entry(plain, place.span.file).push_back({place.span, change.edits, change.added});
    }
    std::vector<EditedFile> files;
    for (const auto& [file, objects] : plain) {
      auto text = splice(*file, objects);
      if (!text) return fail(text.error());
      files.push_back({file, std::move(*text)});
    }
    for (const auto& [editor, own] : by_editor(changes)) {
      auto edited = editor->edit(own);
      if (!edited) return edited;
      for (const auto& each : *edited) {
        const auto is_same = [&](const EditedFile& other) { return other.file->name() == each.file->name(); };
        if (std::ranges::any_of(files, is_same)) return fail("two sources would both edit " + each.file->name());
        files.push_back(each);
      }
    }
    return files;
  }

  std::string suggest(std::span<const RenderedEdits> changes) const override {
    std::string text;
    for (const auto& [editor, own] : by_editor(changes)) text += editor->suggest(own);
    return text;
  }

 private:
  /// Groups stay in the order that they first appear in, and not in that of their addresses.
  template <class Key, class Group>
  static Group& entry(std::vector<std::pair<Key, Group>>& groups, Key key) {
    const auto found = std::ranges::find(groups, key, &std::pair<Key, Group>::first);
    return found != groups.end() ? found->second : groups.emplace_back(key, Group()).second;
  }

  using Shares = std::vector<std::pair<const SourceEditor*, std::vector<RenderedEdits>>>;
  Shares by_editor(std::span<const RenderedEdits> changes) const {
    Shares shares;
    for (const auto& change : changes) {
      const auto& place = m_places.at(change.index);
      if (place.editor) entry(shares, place.editor.get()).push_back({place.index, change.edits, change.added});
    }
    return shares;
  }

  std::vector<Place> m_places;
};

/// Where several of an Application's sources have an object, the last one's counts.
void drop_overridden(std::span<const Value> later, const std::string& namespace_name, Manifests& all,
                     std::vector<Place>& places) {
  const auto identity = [&](const Value& object) {
    const auto& metadata = object["metadata"];
    const auto version = object["apiVersion"].text();
    return fmt::format("{} {} {} {}", version.substr(0, version.find('/')), object["kind"].text(),
                       metadata["namespace"].empty() ? namespace_name : metadata["namespace"].text(),
                       metadata["name"].text());
  };
  std::set<std::string> overriding;
  for (const auto& object : later) {
    if (!object["metadata"]["name"].empty()) overriding.insert(identity(object));
  }
  for (auto index = places.size(); index-- > 0;) {
    if (!overriding.contains(identity(all.objects[index]))) continue;
    all.objects.erase(all.objects.begin() + static_cast<std::ptrdiff_t>(index));
    places.erase(places.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

Manifests not_evaluated(std::string reason) {
  Manifests none;
  none.not_evaluated = std::move(reason);
  return none;
}

}  // namespace

Result<Manifests> render(const Target& target, const std::string& namespace_name) {
  if (!target.fault.empty()) return fail(target.fault);
  if (!target.not_evaluated.empty()) return not_evaluated(target.not_evaluated);
  Manifests all;
  std::vector<Place> places;
  for (const auto& source : target.sources) {
    auto part = render_source(source, target.delivery.tool, namespace_name);
    if (!part || !part->not_evaluated.empty()) return part;
    const bool is_as_rendered = target.sources.size() == 1 && !target.omits_declarations && !source.substitutions &&
                                source.unread_variables.empty() && !source.common_metadata;
    if (is_as_rendered && !part->objects.empty()) return part;
    drop_overridden(part->objects, namespace_name, all, places);
    for (std::size_t index = 0; index < part->objects.size(); ++index) {
      const auto& built = part->objects[index];
      if (target.omits_declarations && targets::is_for_delivery(built)) continue;
      const auto object = targets::substituted(built, source);
      if (!object) return not_evaluated(object.error().message);
      places.push_back({part->editor, index, built.span(), !object->same_node(built)});
      all.objects.push_back(targets::with_common_metadata(*object, source));
    }
    append(all.files, part->files);
    append(all.findings, part->findings);
    append(all.sources, part->sources);
    all.remarks.merge(part->remarks);
    all.skipped_files += part->skipped_files;
  }
  if (all.objects.empty()) return not_evaluated("it has no objects to check");
  if (std::ranges::any_of(places, [](const Place& place) { return place.editor || place.has_variables; }))
    all.editor = std::make_shared<JoinedEditor>(std::move(places));
  return all;
}

std::vector<std::string> inputs_of(const Target& target) {
  auto inputs = target.watched;
  for (const auto& file : target.declared_in) inputs.push_back(file->name());
  for (const auto& source : target.sources) append(inputs, targets::source_inputs(source));
  return inputs;
}

}  // namespace podfit

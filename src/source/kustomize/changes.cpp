#include "source/kustomize/changes.hpp"

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml_writer.hpp"
#include "model/kinds.hpp"
#include "source/kustomize/patches.hpp"

namespace podfit::kustomize {
namespace {

void compare(const Value& before, const Value& after, const Path& path, std::vector<Edit>& edits);

void compare_members(const Value& before, const Value& after, const Path& path, std::vector<Edit>& edits) {
  auto gained = after;
  for (const auto& member : before.members()) gained = gained.without(member.key);
  for (const auto& member : before.members()) {
    const auto renamed =
        std::ranges::find_if(gained.members(), [&](const Member& each) { return each.value.same_node(member.value); });
    if (after[member.key].is_missing() && renamed != gained.members().end()) {
      edits.push_back({Edit::Kind::Rename, path / Path{member.key}, Value::string(renamed->key)});
      gained = gained.without(renamed->key);
    } else {
      compare(member.value, after[member.key], path / Path{member.key}, edits);
    }
  }
  for (const auto& [key, value] : gained.members()) edits.push_back({Edit::Kind::Set, path / Path{key}, value});
}

/// An edited item is known by its span. Removals come last, from the end, so that no index moves before its turn.
void compare_items(const Value& before, const Value& after, const Path& path, std::vector<Edit>& edits) {
  std::vector<Edit> removals;
  auto wanted = after.items();
  for (std::size_t index = 0; index < before.items().size(); ++index) {
    const auto rest = before.items().subspan(index);
    auto twin = wanted.empty() ? rest.end() : std::ranges::find(rest, wanted.front());
    if (!wanted.empty() && twin == rest.end()) twin = std::ranges::find(rest, wanted.front().span(), &Value::span);
    if (twin == rest.begin() || (twin == rest.end() && wanted.size() >= rest.size())) {
      compare(rest.front(), wanted.front(), path / Path{index}, edits);
      wanted = wanted.subspan(1);
    } else {
      removals.push_back({Edit::Kind::Remove, path / Path{index}});
    }
  }
  for (const auto& item : wanted) edits.push_back({Edit::Kind::Append, path, item});
  edits.insert(edits.end(), removals.rbegin(), removals.rend());
}

void compare(const Value& before, const Value& after, const Path& path, std::vector<Edit>& edits) {
  if (before == after) return;
  if (before.is_object() && after.is_object()) {
    compare_members(before, after, path, edits);
  } else if (before.is_array() && after.is_array()) {
    compare_items(before, after, path, edits);
  } else {
    edits.push_back({after.is_missing() ? Edit::Kind::Remove : Edit::Kind::Set, path, after});
  }
}

/// A name may hold a line break, which would end the comment.
std::string comment(std::string text) { return "# " + one_line(std::move(text)) + '\n'; }

Value exact_pattern(std::string_view text) {
  std::string pattern;
  for (const char each : text) {
    if (std::string_view(".*+?|()[]{}^$\\").find(each) != std::string_view::npos) pattern += '\\';
    pattern += each;
  }
  return Value::string(pattern);
}

/// The object as a new entry of the target's `patches` would find it.
const Value& as_patched(const Traced& traced) { return traced.after_patches ? traced.after_patches : traced.object; }

Value target_of(const Traced& traced, std::span<const Traced> objects) {
  const auto& object = as_patched(traced);
  const auto& metadata = object["metadata"];
  auto target = Value::object({{"kind", object["kind"]}, {"name", exact_pattern(metadata["name"].text())}});
  for (const auto& each : objects) {
    const auto& other = as_patched(each);
    const bool had_name = !each.earlier_names.empty() && each.earlier_names.front().name == metadata["name"].text();
    if (&each == &traced || other["kind"] != object["kind"] ||
        (other["metadata"]["name"] != metadata["name"] && !had_name))
      continue;
    if (const auto group = api_group(object["apiVersion"].text()); group != api_group(other["apiVersion"].text()))
      target = target.with("group", exact_pattern(group));
    target = target.with("namespace", metadata["namespace"].empty() ? Value::string("default") : metadata["namespace"]);
  }
  return target;
}

/// A patch cannot add to a mapping, such as `labels`, that only a later transformer makes.
Edit with_parents(Edit edit, const Value& object) {
  while (edit.kind == Edit::Kind::Set && edit.path.size() > 1 && edit.path.back().index() == 0 &&
         !value_at(object, {edit.path.begin(), edit.path.end() - 1})) {
    edit.value = Value::object().with(std::get<std::string>(edit.path.back()), edit.value);
    edit.path.pop_back();
  }
  return edit;
}

Value json_patch(Value object, std::span<const Edit> edits) {
  Value operations;
  for (const auto& edit : edits) {
    const auto whole = with_parents(edit, object);
    operations = operations.appended(json_operation(object, whole));
    object = apply_edits(object, std::span(&whole, 1));
  }
  return operations;
}

/// A merge patch where one will do, since it counts on no index, and since two that add to one mapping both hold.
Value patch_for(const Value& object, std::span<const Edit> edits) {
  auto patch = Value::object({{"apiVersion", object["apiVersion"]},
                              {"kind", object["kind"]},
                              {"metadata", Value::object({{"name", object["metadata"]["name"]}})}});
  for (const auto& edit : edits) {
    const auto more = merge_patch_edits(patch, object, edit);
    // A merge patch cannot rename its object.
    if (more.empty() || edit.path.size() == 1 || to_string(edit.path).starts_with("metadata.name"))
      return json_patch(object, edits);
    patch = apply_edits(patch, more);
  }
  return patch;
}

/// Whether the target's own kustomization sets the value after its `patches`, so that none of them can change it.
bool is_set_later(const Tree& tree, Span span) {
  const auto holds = [&](const Value& value) {
    const auto outer = value.span();
    return outer && outer.file == span.file && outer.begin <= span.begin && span.end <= outer.end;
  };
  const auto& layer = tree.root();
  return std::ranges::any_of(std::span(layer.transformers).subspan(layer.first_patches), [&](const Step& step) {
    return holds(step.entry) || std::ranges::any_of(step.entry.members(), holds, &Member::value) ||
           std::ranges::any_of(step.patches, holds, &Document::root);
  });
}

std::string by_hand(const Traced& traced, const Edit& edit) {
  const auto what = to_string(edit.path) + " of " + name_of(traced.object).str();
  const auto wanted = edit.kind == Edit::Kind::Remove   ? "remove " + what
                      : edit.kind == Edit::Kind::Set    ? "make " + what + ' ' + to_json(edit.value)
                      : edit.kind == Edit::Kind::Append ? "add " + to_json(edit.value) + " to " + what
                                                        : "rename " + what + " to " + edit.value.str();
  return comment("At " + to_string(value_at(traced.object, edit.path).span()) + ", which overrides any patch, " +
                 wanted);
}

/// A comment for changes that can all be made as well in a shared base; otherwise nothing.
std::string in_shared_base(const Tree& tree, std::span<const Traced> objects, std::span<const RenderedEdits> changes) {
  std::vector<std::string> steps;
  for (const auto& change : changes) {
    if (!change.added.empty()) return {};
    const auto& object = objects[change.index].object;
    for (const auto& edit : atomic_edits(object, change.edits)) {
      const auto* file = value_at(object, edit.path).span().file;
      const bool is_read = std::ranges::any_of(tree.files, [&](const auto& each) { return each.get() == file; });
      steps.push_back(rewriting(object, edit));
      if (!is_read || !is_shared(tree, file) || steps.back().empty()) return {};
    }
  }
  return comment("For every overlay of the base, " + join(steps, ", and ") + ". Or, for this overlay alone:");
}

}  // namespace

bool is_shared(const Tree& tree, const SourceFile* file) {
  std::error_code ignored;
  const auto path = file != nullptr ? std::filesystem::relative(file->name(), tree.root().folder, ignored) : "";
  return path.empty() || *path.begin() == "..";
}

std::string rewriting(const Value& object, const Edit& edit) {
  const auto& old = value_at(object, edit.path);
  if (edit.kind != Edit::Kind::Set || old.text().empty() || edit.value.text().empty()) return {};
  return "write " + std::string(trim(to_yaml(edit.value))) + " at " + to_string(old.span());
}

std::vector<Edit> atomic_edits(const Value& object, std::span<const Edit> edits) {
  std::vector<Edit> atomic;
  compare(object, apply_edits(object, edits), {}, atomic);
  return atomic;
}

Value json_operation(const Value& object, const Edit& edit) {
  const auto operation = [](std::string_view op, const std::string& path) {
    return Value::object({{"op", Value::string(op)}, {"path", Value::string(path)}});
  };
  const auto pointer = json_pointer(edit.path);
  if (edit.kind == Edit::Kind::Remove) return operation("remove", pointer);
  if (edit.kind == Edit::Kind::Append) return operation("add", pointer + "/-").with("value", edit.value);
  if (edit.kind == Edit::Kind::Set)
    return operation(value_at(object, edit.path).is_missing() ? "add" : "replace", pointer).with("value", edit.value);
  auto renamed = edit.path;
  renamed.back() = edit.value.str();
  return operation("move", json_pointer(renamed)).with("from", Value::string(pointer));
}

std::vector<Edit> merge_patch_edits(const Value& patch, const Value& object, const Edit& edit) {
  if (edit.kind == Edit::Kind::Append || edit.kind == Edit::Kind::Rename || edit.path.back().index() == 1) return {};
  const bool has_schema = find_builtin_kind(api_group(object["apiVersion"].text()), object["kind"].text()) != nullptr;
  std::vector<Edit> edits;
  Path path;
  for (const auto& step : edit.path) {
    if (const auto* index = std::get_if<std::size_t>(&step)) {
      const auto field = to_string({path.back()});
      if (!has_schema || (field != "containers" && field != "initContainers")) return {};
      // A patch's containers come first, so it names those before this one, to keep their order.
      for (std::size_t at = 0; at <= *index; ++at) {
        const auto name = value_at(object, path).at(at)["name"].text();
        const auto& listed = value_at(patch, path).at(at);
        if (listed && listed["name"].text() != name) return {};
        if (!listed) edits.push_back({Edit::Kind::Append, path, Value::object({{"name", Value::string(name)}})});
      }
    }
    path.push_back(step);
  }
  edits.push_back({Edit::Kind::Set, path, edit.kind == Edit::Kind::Set ? edit.value : Value::null()});
  return edits;
}

Value as_resource(const Value& added, const Traced& neighbour, const Value& written) {
  const auto& built = neighbour.object["metadata"];
  const auto own_name = written["metadata"]["name"].text();
  auto name = added["metadata"]["name"].text();
  // What the layers will put around the name need not be there twice.
  if (const auto at = built["name"].text().rfind(own_name); at != std::string_view::npos) {
    const auto prefix = built["name"].text().substr(0, at);
    const auto suffix = built["name"].text().substr(at + own_name.size());
    if (name.size() > prefix.size() && name.starts_with(prefix)) name.remove_prefix(prefix.size());
    if (name.size() > suffix.size() && name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  const auto resource = added.with({"metadata", "name"}, Value::string(name));
  const auto& namespace_name = added["metadata"]["namespace"];
  const bool follows = namespace_name && (!built["namespace"] || built["namespace"] == namespace_name);
  return follows ? resource.with({"metadata", "namespace"}, written["metadata"]["namespace"]) : resource;
}

std::filesystem::path new_resource_file(const Tree& tree, const Value& object) {
  auto stem = lowercase(object["kind"].str() + '-' + object["metadata"]["name"].str());
  std::ranges::replace_if(stem, [](unsigned char each) { return std::isalnum(each) == 0; }, '-');
  auto path = std::filesystem::path(tree.path).replace_filename(stem + ".yaml");
  std::error_code ignored;
  for (int count = 2; std::filesystem::exists(std::filesystem::symlink_status(path, ignored)); ++count)
    path.replace_filename(stem + '-' + std::to_string(count) + ".yaml");
  return path;
}

std::string suggestion(const Tree& tree, std::span<const Traced> objects, std::span<const RenderedEdits> changes) {
  Value fields;
  std::string notes;
  std::string resources;
  for (const auto& change : changes) {
    const auto& traced = objects[change.index];
    std::vector<Edit> edits;
    for (const auto& edit : atomic_edits(traced.object, change.edits)) {
      if (is_set_later(tree, value_at(traced.object, edit.path).span())) {
        notes += by_hand(traced, edit);
      } else {
        edits.push_back(edit);
      }
    }
    if (!edits.empty()) {
      const auto patch = Value::string(to_yaml(patch_for(as_patched(traced), edits)));
      const auto entry = Value::object({{"target", target_of(traced, objects)}, {"patch", patch}});
      fields = fields.with("patches", fields["patches"].appended(entry));
    }
    for (const auto& added : change.added) {
      const auto resource = as_resource(added, traced, as_patched(traced));
      const auto path = new_resource_file(tree, resource);
      fields = fields.with("resources", fields["resources"].appended(Value::string(path.filename().string())));
      resources += "---\n" + comment("Save as " + path.string()) + to_yaml(resource);
    }
  }
  if (!fields) return notes;
  const auto declared = tree.overrides.members().empty() ? Span() : tree.overrides.members().front().value.span();
  const auto place = tree.written || !declared ? tree.path : declared.file->name();
  if (notes.empty()) notes = in_shared_base(tree, objects, changes);
  return notes + comment("Add to " + place + ", after any entries that it has") + to_yaml(fields) + resources;
}

}  // namespace podfit::kustomize

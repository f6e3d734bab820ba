#include "source/kustomize/replay.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/kinds.hpp"
#include "source/kustomize/patches.hpp"

namespace podfit::kustomize {
namespace {

using Objects = std::vector<Traced>;

Traced::Name name_now(const Value& object) {
  return {object["metadata"]["name"].str(), object["metadata"]["namespace"].str()};
}

const BuiltinKind* builtin_kind(const Value& object) {
  return find_builtin_kind(api_group(object["apiVersion"].text()), object["kind"].text());
}

std::string_view or_default(std::string_view namespace_name) {
  return namespace_name.empty() ? "default" : namespace_name;
}

template <class Test>
bool has_had(const Traced& traced, const Test& test) {
  return test(name_now(traced.object)) || std::ranges::any_of(traced.earlier_names, test);
}

/// As a patch with no target finds its object, and a generator the one that it merges into.
bool is_named_by(const Traced& traced, const Value& other) {
  const auto wanted = name_now(other);
  const auto* kind = builtin_kind(other);
  return traced.object["kind"] == other["kind"] && traced.object["apiVersion"] == other["apiVersion"] &&
         has_had(traced, [&](const Traced::Name& each) {
           return each.name == wanted.name && ((kind != nullptr && !kind->namespaced) ||
                                               or_default(each.namespace_name) == or_default(wanted.namespace_name));
         });
}

/// A patch's target sees the first name and the present one, and a replacement's sees all.
bool is_selected(const Traced& traced, const Value& target, bool sees_all_names) {
  const auto& object = traced.object;
  const auto version = object["apiVersion"].text();
  const auto fits = [&](std::string_view text, std::string_view key) { return fits_pattern(text, target[key].text()); };
  if (!fits(object["kind"].text(), "kind") || !fits(api_group(version), "group") ||
      !fits(version.substr(version.find('/') + 1), "version")) {
    return false;
  }
  auto names = traced.earlier_names;
  if (!sees_all_names && names.size() > 1) names.resize(1);
  names.push_back(name_now(object));
  return std::ranges::any_of(names, [&](const auto& each) { return fits(each.name, "name"); }) &&
         std::ranges::any_of(names,
                             [&](const auto& each) { return fits(or_default(each.namespace_name), "namespace"); }) &&
         fits_selector(object["metadata"]["labels"], target["labelSelector"].text()) &&
         fits_selector(object["metadata"]["annotations"], target["annotationSelector"].text());
}

Value with_all(Value map, const Value& more) {
  if (!map) return more;
  for (const auto& [key, value] : more.members()) map = map.with(key, value);
  return map;
}

void generate(Objects& objects, const Step& step) {
  const auto behavior = step.entry["behavior"].text();
  const auto old = std::ranges::find_if(objects, [&](const Traced& each) { return is_named_by(each, step.generated); });
  if (old == objects.end() || (behavior != "merge" && behavior != "replace")) {
    objects.push_back({.object = step.generated, .versions = {step.generated}});
    return;
  }
  const auto& data = step.generated["data"];
  old->object = old->object.with("data", behavior == "merge" ? with_all(old->object["data"], data) : data);
  old->versions.push_back(old->object);
}

/// A merge patch names its object by these, and changes them only if its options allow it.
Value without_identity(Value patch, const Value& options) {
  patch = patch.without("apiVersion").with({"metadata", "namespace"}, Value());
  if (!options["allowKindChange"].is_true()) patch = patch.without("kind");
  return options["allowNameChange"].is_true() ? patch : patch.with({"metadata", "name"}, Value());
}

void patch(Objects& objects, const Document& document, bool has_own_schema) {
  const auto& target = document.entry["target"];
  for (auto& traced : objects) {
    if (target ? !is_selected(traced, target, false) : !is_named_by(traced, document.root)) continue;
    auto before = name_now(traced.object);
    traced.object = document.role == Document::Role::JsonPatch
                        ? json_patched(traced.object, document.root)
                        : merge_patched(traced.object, without_identity(document.root, document.entry["options"]),
                                        has_own_schema || builtin_kind(traced.object) != nullptr);
    if (traced.object["metadata"]["name"].text() != before.name) traced.earlier_names.push_back(std::move(before));
    traced.patches.push_back(&document);
    traced.versions.push_back(traced.object);
  }
  std::erase_if(objects, [](const Traced& each) { return !each.object; });
}

void set_namespace(Traced& traced, const Value& namespace_name) {
  const auto* kind = builtin_kind(traced.object);
  traced.earlier_names.push_back(name_now(traced.object));
  if (kind == nullptr || kind->namespaced) {
    traced.object = traced.object.with({"metadata", "namespace"}, namespace_name);
  } else if (kind->kind == "Namespace" && traced.object["metadata"]["name"] != namespace_name) {
    traced.object = traced.object.with({"metadata", "name"}, namespace_name);
  }
}

/// Findings point at a name to say which object they mean, so it keeps its line unless the affix may spoil it.
void add_affix(Traced& traced, const Value& affix, bool is_prefix) {
  constexpr std::size_t k_longest_label = 63;
  const auto kind = traced.object["kind"].text();
  if (kind == "CustomResourceDefinition" || kind == "APIService" || kind == "Namespace") return;
  traced.earlier_names.push_back(name_now(traced.object));
  const auto name = traced.object["metadata"]["name"];
  auto text = is_prefix ? affix.str() + name.str() : name.str() + affix.str();
  const bool spoils = affix.text().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") != k_nowhere ||
                      (text.size() > k_longest_label && name.text().size() <= k_longest_label);
  (is_prefix ? traced.prefix.insert(0, affix.text()) : traced.suffix.append(affix.text()));
  traced.object =
      traced.object.with({"metadata", "name"}, (spoils ? affix : name).with_scalar(Value::Type::String, text));
}

Value new_image(const Value& image, const Value& entry) {
  const auto text = image.text();
  const auto name = text.substr(0, text.find_first_of(":@", text.substr(0, text.find('@')).rfind('/') + 1));
  if (entry["name"].empty() || !fits_pattern(name, entry["name"].text())) return image;
  std::string version(text.substr(name.size()));
  if (!entry["newTag"].empty() || !entry["digest"].empty()) {
    version = (entry["newTag"].empty() ? "" : ':' + entry["newTag"].str()) +
              (entry["digest"].empty() ? "" : '@' + entry["digest"].str());
  } else if (!entry["tagSuffix"].empty()) {
    version = version.substr(0, version.find('@')) + entry["tagSuffix"].str();
  }
  for (const auto* key : {"digest", "newTag", "tagSuffix", "newName"}) {
    if (entry[key].empty()) continue;
    return entry[key].with_scalar(Value::Type::String,
                                  std::string(entry["newName"].empty() ? name : entry["newName"].text()) + version);
  }
  return image;
}

/// In any list of containers, at any depth.
Value with_image(Value value, std::string_view field, const Value& entry) {
  if (value.is_array()) {
    std::vector<Value> items;
    for (const auto& item : value.items()) items.push_back(with_image(item, field, entry));
    return std::ranges::equal(items, value.items(), &Value::same_node) ? value : value.with_items(std::move(items));
  }
  if ((field == "containers" || field == "initContainers") && value["image"].is_string())
    return value.with("image", new_image(value["image"], entry));
  const auto old = value;
  for (const auto& [key, member] : old.members()) {
    if (member.is_array() || member.is_object()) value = value.with(key, with_image(member, key, entry));
  }
  return value;
}

void transform(Traced& traced, const Step& step) {
  using Kind = Step::Kind;
  auto& object = traced.object;
  const auto& entry = step.entry;
  if (step.kind == Kind::Namespace) set_namespace(traced, entry);
  if (step.kind == Kind::Prefix || step.kind == Kind::Suffix) add_affix(traced, entry, step.kind == Kind::Prefix);
  if (step.kind == Kind::Labels || step.kind == Kind::Annotations) {
    const auto* key = step.kind == Kind::Labels ? "labels" : "annotations";
    auto& common = step.kind == Kind::Labels ? traced.labels : traced.annotations;
    common = with_all(common, entry);
    object = object.with({"metadata", key}, with_all(object["metadata"][key], entry));
  }
  const auto kind = object["kind"].str();
  if (step.kind == Kind::Image && kind != "CustomResourceDefinition") object = with_image(object, "", entry);
  if (step.kind == Kind::Replicas &&
      (kind == "Deployment" || kind == "StatefulSet" || kind == "ReplicaSet" || kind == "ReplicationController") &&
      has_had(traced, [&](const Traced::Name& each) { return each.name == entry["name"].text(); })) {
    object = object.with({"spec", "replicas"}, entry["count"]);
  }
}

std::vector<std::string> parts_of(std::string_view text, std::string_view delimiter) {
  std::vector<std::string> parts;
  for (auto at = text.find(delimiter); at != k_nowhere; at = text.find(delimiter)) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + delimiter.size());
  }
  parts.emplace_back(text);
  return parts;
}

Value replacement_source(const Objects& objects, const Value& entry) {
  const auto& source = entry["source"];
  const auto found = std::ranges::find_if(objects, [&](const Traced& each) { return is_selected(each, source, true); });
  if (!source || found == objects.end()) return entry["sourceValue"];
  const auto paths =
      field_paths(found->object, source["fieldPath"].empty() ? "metadata.name" : source["fieldPath"].text(), false);
  if (paths.empty()) return {};
  const auto& value = value_at(found->object, paths.front());
  if (source["options"]["delimiter"].empty()) return value;
  const auto parts = parts_of(value.text(), source["options"]["delimiter"].text());
  const auto index = static_cast<std::size_t>(source["options"]["index"].integer_or(0));
  return index < parts.size() ? Value::string(parts[index]) : Value();
}

Value replaced(const Value& old, const Value& value, const Value& options) {
  if (options["delimiter"].empty()) return value;
  auto parts = parts_of(old.text(), options["delimiter"].text());
  const auto index = options["index"].integer_or(0);
  if (index < 0) {
    parts.insert(parts.begin(), value.str());
  } else {
    (index < std::ssize(parts) ? parts[static_cast<std::size_t>(index)] : parts.emplace_back()) = value.str();
  }
  return Value::string(join(parts, options["delimiter"].text()));
}

void replace(Objects& objects, const Value& entry) {
  const auto value = replacement_source(objects, entry);
  if (!value) return;
  for (const auto& target : entry["targets"].items()) {
    const auto fields = target["fieldPaths"].empty()
                            ? Value::array({Value::string("metadata.name").with_span(target.span())})
                            : target["fieldPaths"];
    for (auto& traced : objects) {
      const auto selects = [&](const Value& selector) { return is_selected(traced, selector, true); };
      if (!selects(target["select"]) || std::ranges::any_of(target["reject"].items(), selects)) continue;
      for (const auto& field : fields.items()) {
        for (const auto& path : field_paths(traced.object, field.text(), target["options"]["create"].is_true())) {
          const Edit edit{Edit::Kind::Set, path,
                          replaced(value_at(traced.object, path), value, target["options"]).with_span(field.span())};
          traced.object = apply_edits(traced.object, std::span(&edit, 1));
        }
      }
    }
  }
}

/// A component works on the objects that its user has gathered so far.
void accumulate(Objects& objects, const Layer& layer, bool& has_own_schema) {
  has_own_schema |= layer.has_own_schema;
  for (const auto& [document, base] : layer.resources) {
    Objects more;
    if (document != nullptr) more.push_back({document->root, document});
    if (base != nullptr) accumulate(more, *base, has_own_schema);
    std::ranges::move(more, std::back_inserter(objects));
  }
  for (const auto& step : layer.generators) generate(objects, step);
  for (const auto* component : layer.components) accumulate(objects, *component, has_own_schema);
  const auto run = [&](const Step& step) {
    for (const auto* document : step.patches) patch(objects, *document, has_own_schema);
    if (step.kind == Step::Kind::Replacement) replace(objects, step.entry);
    for (auto& traced : objects) transform(traced, step);
  };
  const auto later = layer.transformers.begin() + static_cast<std::ptrdiff_t>(layer.first_patches);
  std::for_each(layer.transformers.begin(), later, run);
  for (auto& traced : objects) traced.after_patches = traced.object;
  std::for_each(later, layer.transformers.end(), run);
}

}  // namespace

std::vector<Traced> replay(const Layer& layer) {
  Objects objects;
  bool has_own_schema = false;
  accumulate(objects, layer, has_own_schema);
  return objects;
}

}  // namespace podfit::kustomize

#include "model/patches.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace podfit {
namespace {

constexpr std::pair<std::string_view, std::string_view> k_merge_keys[] = {{"containers", "name"},
                                                                          {"env", "name"},
                                                                          {"ephemeralContainers", "name"},
                                                                          {"hostAliases", "ip"},
                                                                          {"imagePullSecrets", "name"},
                                                                          {"initContainers", "name"},
                                                                          {"ownerReferences", "uid"},
                                                                          {"resourceClaims", "name"},
                                                                          {"schedulingGates", "name"},
                                                                          {"secrets", "name"},
                                                                          {"topologySpreadConstraints", "topologyKey"},
                                                                          {"volumeDevices", "devicePath"},
                                                                          {"volumeMounts", "mountPath"},
                                                                          {"volumes", "name"},
                                                                          {"webhooks", "name"}};

/// The member by which a merge patch pairs this item of the list `field` with another; empty if it replaces the list.
std::string_view patch_merge_key(std::string_view field, const Value& item) {
  if (field == "ports") return item["containerPort"] ? "containerPort" : (item["port"] ? "port" : "");
  const auto* found = std::ranges::find(k_merge_keys, field, [](const auto& each) { return each.first; });
  return found != std::end(k_merge_keys) ? found->second : "";
}

bool is_directive(const Value& item) { return item.members().size() == 1 && item["$patch"]; }

class PatchMerger {
 public:
  explicit PatchMerger(bool has_schema) : m_has_schema(has_schema) {}

  Value merged(const Value& old, const Value& patch, std::string_view field) const {
    if (!patch || patch["$patch"].text() == "delete") return {};
    if (patch.is_array()) return merged_list(old, patch, field);
    if (!patch.is_object()) return patch;
    auto result = old.is_object() && patch["$patch"].text() != "replace" ? old : patch.with_members({});
    for (const auto& [key, value] : patch.members()) {
      if (key != "$patch") result = result.with(key, merged(result[key], value, key));
    }
    return result;
  }

 private:
  /// kustomize puts the patch's items first.
  Value merged_list(const Value& old, const Value& patch, std::string_view field) const {
    const auto first = std::ranges::find_if_not(patch.items(), is_directive);
    const auto key = m_has_schema && first != patch.items().end() ? patch_merge_key(field, *first) : "";
    const auto directive = std::ranges::find_if(patch.items(), is_directive);
    const auto order = directive != patch.items().end() ? (*directive)["$patch"].text() : "merge";
    if (order == "delete") return {};
    const bool merges = order == "merge" && old.is_array() && (!key.empty() || (m_has_schema && field == "finalizers"));
    std::vector<Value> rest;
    if (merges) rest.assign(old.items().begin(), old.items().end());
    std::vector<Value> items;
    for (const auto& item : patch.items()) {
      if (is_directive(item)) continue;
      const auto twin = std::ranges::find_if(
          rest, [&](const Value& each) { return key.empty() ? each == item : each[key].text() == item[key].text(); });
      auto result = key.empty() ? item : merged(twin != rest.end() ? *twin : Value(), item, "");
      if (twin != rest.end()) {
        // The key only says which item is meant.
        if (result.is_object()) result = result.with(key, (*twin)[key]);
        rest.erase(twin);
      }
      if (!result.is_missing()) items.push_back(std::move(result));
    }
    items.insert(items.end(), rest.begin(), rest.end());
    return (merges ? old : patch).with_items(std::move(items));
  }

  bool m_has_schema;
};

Value edited(const Value& object, const Edit& edit) { return apply_edits(object, std::span(&edit, 1)); }

Value inserted(const Value& object, Path path, const Value& value) {
  if (path.empty() || path.back().index() == 0) return edited(object, {Edit::Kind::Set, path, value});
  const auto index = static_cast<std::ptrdiff_t>(std::get<std::size_t>(path.back()));
  path.pop_back();
  const auto& list = value_at(object, path);
  std::vector<Value> items(list.items().begin(), list.items().end());
  items.insert(items.begin() + index, value);
  return edited(object, {Edit::Kind::Set, path, list.with_items(std::move(items))});
}

}  // namespace

Path pointer_path(const Value& object, std::string_view pointer) {
  Path path;
  const auto tokens = split(pointer, '/');
  for (const auto token : std::span(tokens).subspan(std::min<std::size_t>(tokens.size(), 1))) {
    if (const auto& parent = value_at(object, path); parent.is_array()) {
      const auto size = std::ssize(parent.items());
      const auto index = parse_integer(token).value_or(size);
      path.emplace_back(static_cast<std::size_t>(std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size)));
      continue;
    }
    std::string key;
    for (std::size_t at = 0; at < token.size(); ++at) {
      const bool is_escape = token[at] == '~' && at + 1 < token.size();
      key += is_escape ? (token[++at] == '1' ? '/' : '~') : token[at];
    }
    path.emplace_back(std::move(key));
  }
  return path;
}

Value merge_patched(const Value& object, const Value& patch, bool has_schema) {
  return PatchMerger(has_schema).merged(object, patch, "");
}

Value json_patched(Value object, const Value& operations) {
  for (const auto& operation : operations.items()) {
    const auto op = operation["op"].text();
    auto value = operation["value"];
    if (op == "move" || op == "copy") {
      const auto from = pointer_path(object, operation["from"].text());
      value = value_at(object, from);
      if (op == "move") object = edited(object, {Edit::Kind::Remove, from});
    }
    const auto path = pointer_path(object, operation["path"].text());
    if (op == "remove") {
      object = edited(object, {Edit::Kind::Remove, path});
    } else if (op != "test" && !value.is_missing()) {
      object = op == "replace" ? edited(object, {Edit::Kind::Set, path, value}) : inserted(object, path, value);
    }
  }
  return object;
}

}  // namespace podfit

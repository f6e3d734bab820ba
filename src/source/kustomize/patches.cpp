#include "source/kustomize/patches.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"

namespace podfit::kustomize {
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
std::string_view merge_key(std::string_view field, const Value& item) {
  if (field == "ports") return item["containerPort"] ? "containerPort" : (item["port"] ? "port" : "");
  const auto* found = std::ranges::find(k_merge_keys, field, [](const auto& each) { return each.first; });
  return found != std::end(k_merge_keys) ? found->second : "";
}

bool is_directive(const Value& item) { return item.members().size() == 1 && item["$patch"]; }

class Merger {
 public:
  explicit Merger(bool has_schema) : m_has_schema(has_schema) {}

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
    const auto key = m_has_schema && first != patch.items().end() ? merge_key(field, *first) : "";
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

Value after(const Value& object, const Edit& edit) { return apply_edits(object, std::span(&edit, 1)); }

Value inserted(const Value& object, Path path, const Value& value) {
  if (path.empty() || path.back().index() == 0) return after(object, {Edit::Kind::Set, path, value});
  const auto index = static_cast<std::ptrdiff_t>(std::get<std::size_t>(path.back()));
  path.pop_back();
  const auto& list = value_at(object, path);
  std::vector<Value> items(list.items().begin(), list.items().end());
  items.insert(items.begin() + index, value);
  return after(object, {Edit::Kind::Set, path, list.with_items(std::move(items))});
}

/// At each `separator` that is outside the brackets and has no backslash before it.
std::vector<std::string> split_outside(std::string_view text, char separator, std::string_view brackets) {
  std::vector<std::string> parts(1);
  bool is_inside = false;
  for (const char each : text) {
    if (brackets.find(each) != k_nowhere) is_inside = each == brackets.front();
    if (each == separator && parts.back().ends_with('\\')) {
      parts.back().back() = each;
    } else if (each == separator && !is_inside) {
      parts.emplace_back();
    } else {
      parts.back() += each;
    }
  }
  return parts;
}

bool names_item(std::string_view step, const Value& item, std::size_t index) {
  const auto equals = step.find('=');
  if (equals == k_nowhere) return step == "*" || step == std::to_string(index);
  const auto& value = equals == 0 ? item : item[step.substr(0, equals)];
  return value && fits_pattern(value.text(), step.substr(equals + 1));
}

bool fits_requirement(const Value& labels, std::string_view requirement) {
  if (requirement.starts_with('!')) return !labels[trim(requirement.substr(1))];
  const auto key = requirement.substr(0, requirement.find_first_of(" !=<>"));
  const auto rest = trim(requirement.substr(key.size()));
  const auto& label = labels[key];
  if (rest.empty()) return static_cast<bool>(label);
  const auto open = rest.find('(');
  const auto listed = open != k_nowhere ? rest.substr(open + 1, rest.find(')') - open - 1)
                                        : rest.substr(std::min(rest.find_first_not_of("!="), rest.size()));
  const bool is_listed =
      label && std::ranges::any_of(split(listed, ','), [&](auto value) { return trim(value) == label.text(); });
  return is_listed != (rest.starts_with('!') || rest.starts_with("notin"));
}

}  // namespace

Value merge_patched(const Value& object, const Value& patch, bool has_schema) {
  return Merger(has_schema).merged(object, patch, "");
}

Value json_patched(Value object, const Value& operations) {
  for (const auto& operation : operations.items()) {
    const auto op = operation["op"].text();
    auto value = operation["value"];
    if (op == "move" || op == "copy") {
      const auto from = pointer_path(object, operation["from"].text());
      value = value_at(object, from);
      if (op == "move") object = after(object, {Edit::Kind::Remove, from});
    }
    const auto path = pointer_path(object, operation["path"].text());
    if (op == "remove") {
      object = after(object, {Edit::Kind::Remove, path});
    } else if (op != "test" && !value.is_missing()) {
      object = op == "replace" ? after(object, {Edit::Kind::Set, path, value}) : inserted(object, path, value);
    }
  }
  return object;
}

std::string json_pointer(const Path& path) {
  std::string pointer;
  for (const auto& step : path) {
    pointer += '/';
    for (const char each : step.index() == 0 ? std::get<0>(step) : std::to_string(std::get<1>(step)))
      pointer += each == '~' ? "~0" : (each == '/' ? "~1" : std::string(1, each));
  }
  return pointer;
}

std::vector<Path> field_paths(const Value& object, std::string_view field_path, bool creates) {
  std::vector<Path> paths(1);
  for (auto step : split_outside(field_path, '.', "[]")) {
    if (step.empty()) continue;
    if (step.starts_with('[') && step.ends_with(']')) step = step.substr(1, step.size() - 2);
    std::vector<Path> longer;
    for (const auto& path : paths) {
      const auto& value = value_at(object, path);
      for (std::size_t index = 0; index < value.items().size(); ++index) {
        if (names_item(step, value.at(index), index)) longer.push_back(path / Path{index});
      }
      if (!value.is_array() && (creates || !value[step].is_missing())) longer.push_back(path / Path{step});
    }
    paths = std::move(longer);
  }
  return paths;
}

bool fits_selector(const Value& labels, std::string_view selector) {
  return std::ranges::all_of(split_outside(selector, ',', "()"), [&](const std::string& requirement) {
    return trim(requirement).empty() || fits_requirement(labels, trim(requirement));
  });
}

bool fits_pattern(std::string_view text, std::string_view pattern) {
  // The library recurses on both, and no name is longer than this.
  constexpr std::size_t k_longest = 2000;
  if (pattern.empty() || text == pattern) return true;
  if (pattern.find_first_of(".*+?|()[]{}^$\\") == k_nowhere || std::max(text.size(), pattern.size()) > k_longest)
    return false;
  try {
    return std::regex_match(text.begin(), text.end(), std::regex(pattern.begin(), pattern.end()));
  } catch (const std::regex_error&) {
    return false;
  }
}

}  // namespace podfit::kustomize

#include "source/kustomize/fields.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/yaml.hpp"

namespace podfit::kustomize {
namespace {

/// The fields that name a file or set a value.
constexpr std::string_view k_field_names =
    "bases commonAnnotations commonLabels components configMapGenerator configurations crds env envs files generators "
    "helmCharts images labels literals name namePrefix nameSuffix namespace openapi patch patches patchesJson6902 "
    "patchesStrategicMerge path paths replacements replicas resources secretGenerator target targetFilePath "
    "transformers validators";

std::string usual_spelling(const std::string& key) {
  static const auto names = split(k_field_names, ' ');
  const auto folded = lowercase(key);
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return name.size() == key.size() && lowercase(name) == folded; });
  return found != names.end() ? std::string(*found) : key;
}

/// Only a kustomization and its entries: the keys further down, and those of its maps, are the user's own.
Result<Value> respelled(const Value& fields, bool is_entry) {
  std::vector<Member> members;
  for (const auto& member : fields.members()) {
    auto key = usual_spelling(member.key);
    if (std::ranges::count(members, key, &Member::key) > 0)
      return fail(to_string(member.value.span()) + ": `" + key + "` is written twice");
    Result<Value> value = key == "openapi" ? respelled(member.value, true) : member.value;
    if (!is_entry && member.value.is_array()) {
      std::vector<Value> items;
      for (const auto& item : member.value.items()) {
        auto entry = respelled(item, true);
        if (!entry) return entry;
        items.push_back(std::move(*entry));
      }
      value = member.value.with_items(std::move(items));
    }
    if (!value) return value;
    members.push_back({std::move(key), std::move(*value)});
  }
  return fields.is_object() ? fields.with_members(std::move(members)) : fields;
}

Value overridden(const std::string& key, Value field, const Value& override) {
  if (!field || field.type() != override.type() || !(field.is_array() || field.is_object())) return override;
  for (const auto& [name, value] : override.members()) field = field.with(name, value);
  if (field.is_object()) return field;
  std::vector<Value> items(field.items().begin(), field.items().end());
  for (const auto& item : override.items()) {
    const auto same = std::ranges::find_if(items, [&](const Value& each) {
      return key == "images" || key == "replicas" ? each["name"] == item["name"] : item.is_string() && each == item;
    });
    (same != items.end() ? *same : items.emplace_back()) = item;
  }
  return field.with_items(std::move(items));
}

/// Where each line of a string's content stands in its file.
class InlinePlaces {
 public:
  InlinePlaces(const SourceFile& content, Span whole) : m_content(content), m_whole(whole) {
    if (!whole) return;
    const auto text = whole.file->text().substr(0, whole.end);
    // The header of a block, as in `patch: |-`, is no part of the content.
    const auto head = text.substr(whole.begin, text.find('\n', whole.begin) - whole.begin);
    std::size_t at = whole.begin + (head.find_first_of("|>") < head.find_first_of("\"'[{") ? head.size() : 0);
    for (const auto line : split(content.text(), '\n')) {
      const auto words = trim(line);
      at = text.find(words, at);
      if (at == k_nowhere) {
        m_shifts.clear();
        return;
      }
      m_shifts.push_back(words.empty() ? 0 : at - static_cast<std::size_t>(words.data() - content.text().data()));
      at += words.size();
    }
  }

  Value placed(const Value& value) const {
    return with_children(value, [&](const Value& child) { return placed(child); }).with_span(placed(value.span()));
  }

 private:
  /// With escapes in the way, the whole string stands for each of its parts.
  Span placed(Span span) const {
    const auto first = m_content.position(span.begin).line;
    const auto last = m_content.position(span.end).line;
    if (last > m_shifts.size()) return m_whole;
    const auto begin = static_cast<std::uint32_t>(span.begin + m_shifts[first - 1]);
    const auto end = static_cast<std::uint32_t>(span.end + m_shifts[last - 1]);
    return m_whole.begin <= begin && begin <= end && end <= m_whole.end ? Span{m_whole.file, begin, end} : m_whole;
  }

  const SourceFile& m_content;
  Span m_whole;
  std::vector<std::size_t> m_shifts;
};

}  // namespace

Result<Value> with_usual_spelling(const Value& fields) { return respelled(fields, false); }

Value with_overrides(Value fields, const Value& overrides) {
  for (const auto& [key, value] : overrides.members()) fields = fields.with(key, overridden(key, fields[key], value));
  return fields;
}

Value fields_of_plugin(const Value& config) {
  const auto kind = config["kind"].text();
  const auto set = [](std::string_view key, const Value& value) { return Value::object().with(key, value); };
  const auto list = [&](std::string_view key, const Value& entry) { return set(key, Value::array({entry})); };
  if (config["apiVersion"].text() != "builtin") return {};
  if (kind == "PatchTransformer") return list("patches", config);
  if (kind == "PatchJson6902Transformer") return list("patchesJson6902", config.with("patch", config["jsonOp"]));
  if (kind == "PatchStrategicMergeTransformer") {
    return set("patchesStrategicMerge",
               config["patches"] ? config["paths"].appended(config["patches"]) : config["paths"]);
  }
  if (kind == "ConfigMapGenerator" || kind == "SecretGenerator") {
    auto entry = config;
    for (const auto* key : {"name", "namespace"}) entry = entry[key] ? entry : entry.with(key, config["metadata"][key]);
    return list(kind == "SecretGenerator" ? "secretGenerator" : "configMapGenerator", entry);
  }
  if (kind == "NamespaceTransformer") return set("namespace", config["metadata"]["namespace"]);
  if (kind == "PrefixTransformer" || kind == "SuffixTransformer" || kind == "PrefixSuffixTransformer")
    return set("namePrefix", config["prefix"]).with("nameSuffix", config["suffix"]);
  if (kind == "LabelTransformer") return set("commonLabels", config["labels"]);
  if (kind == "AnnotationsTransformer") return set("commonAnnotations", config["annotations"]);
  if (kind == "ReplicaCountTransformer") return list("replicas", config["replica"]);
  if (kind == "ImageTagTransformer") return list("images", config["imageTag"]);
  if (kind == "ReplacementTransformer") return set("replacements", config["replacements"]);
  if (kind == "HelmChartInflationGenerator") return list("helmCharts", config);
  // Like a configuration, its file is read and sets nothing that is traced.
  if (kind == "ValueAddTransformer") return list("configurations", config["targetFilePath"]);
  return {};
}

bool is_url(std::string_view path) {
  const auto folded = lowercase(path);
  return folded.starts_with("http:") || folded.starts_with("https:");
}

// Follows kustomize's NewRepoSpecFromURL (5.8).
bool is_repository(std::string_view path) {
  const auto folded = lowercase(path);
  for (const auto* start : {"git::", "ssh://", "file://", "github.com/", "github.com:"}) {
    if (folded.starts_with(start)) return true;
  }
  const auto user_end = folded.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-");
  const bool has_user = user_end != 0 && user_end != k_nowhere && folded[user_end] == '@';
  return is_url(path) || (has_user && folded.find_first_of(":/", user_end) != k_nowhere);
}

Result<std::vector<Document>> read_inline(const Value& text) {
  const auto content = std::make_shared<const SourceFile>(to_string(text.span()) + ": inline", text.str());
  std::vector<Finding> ignored;
  const auto roots = parse_yaml_or_json(*content, ignored);
  if (!roots) return fail(roots.error());
  const InlinePlaces places(*content, text.span());
  std::vector<Document> documents;
  for (const auto& root : *roots)
    documents.push_back({.root = places.placed(root), .inline_in = text, .own_text = content, .own_span = root.span()});
  return documents;
}

}  // namespace podfit::kustomize

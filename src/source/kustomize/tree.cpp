#include "source/kustomize/tree.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "document/limits.hpp"
#include "document/objects.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"
#include "source/kustomize/fields.hpp"
#include "source/kustomize/replay.hpp"
#include "source/paths.hpp"

namespace podfit::kustomize {
namespace {

using Role = Document::Role;

constexpr const char* k_file_names[] = {"kustomization.yaml", "kustomization.yml", "Kustomization"};

std::string normal(const fs::path& path) { return tidy(path).string(); }

std::string path_in(const Layer& layer, std::string_view name) {
  const auto path = normal(fs::path(layer.folder) / name);
  return path == "-" ? "./-" : path;
}

/// With no symbolic link in it, since kustomize resolves `..` from the real folder.
std::string real_name(const fs::path& path) {
  std::error_code error;
  const auto real = path.is_absolute() ? fs::weakly_canonical(path, error) : fs::proximate(path, error);
  return normal(error ? path : real);
}

class TreeReader {
 public:
  TreeReader(Tree& tree, Reading reading) : m_tree(tree), m_reading(reading) {}

  const Layer* read_layer(const std::string& folder) {
    if (const auto known = m_layers.find(folder); known != m_layers.end()) return known->second;
    if (m_depth > k_most_depth) {
      note_illegible({folder + ": " + past_nesting_limit()});
      return nullptr;
    }
    // It is null while it is being read, which ends a cycle.
    m_layers[folder] = nullptr;
    const bool is_root = m_tree.layers.empty();
    auto& layer = m_tree.layers.emplace_back(Layer{folder});
    const auto [path, written] = read_kustomization(layer);
    if (is_root) {
      m_tree.path = path;
      m_tree.written = written;
    }
    const auto fields = is_root ? with_overrides(written, m_tree.overrides) : written;
    ++m_depth;
    for (const auto* key : {"resources", "bases"}) {
      for (const auto& entry : fields[key].items()) read_resource(layer, entry, layer.resources);
    }
    for (const auto& entry : fields["components"].items()) {
      if (const auto* component = read_base(layer, entry)) layer.components.push_back(component);
    }
    read_steps(layer, fields, false);
    for (const auto* key : {"generators", "transformers", "validators"}) {
      for (const auto& entry : fields[key].items()) read_plugins(layer, entry);
    }
    --m_depth;
    return m_layers[folder] = &layer;
  }

 private:
  void note_illegible(Error error) {
    if (m_tree.legibility) m_tree.legibility = fail(std::move(error));
  }

  void note_remote(const Value& entry) {
    if (!m_tree.remote.empty()) return;
    // A URL may carry a password or a token.
    auto name = entry.str().substr(0, entry.text().find('?'));
    if (const auto host = name.find("://"), at = name.rfind('@', name.find('/', host + 3));
        host != k_nowhere && at != k_nowhere && at > host) {
      name.erase(host + 3, at - host - 2);
    }
    m_tree.remote = (entry.span() ? to_string(entry.span()) : m_tree.path) + " names " + name +
                    ", which kustomize would have to fetch";
  }

  void note_input(const std::string& path) {
    if (!m_inputs.insert(path).second) return;
    m_tree.inputs.push_back(path);
    std::error_code ignored;
    if (fs::is_symlink(path, ignored)) note_input(real_name(path));
  }

  /// Empty unless the entry names a local file.
  std::string note_file(const Layer& layer, const Value& entry) {
    if (is_url(entry.text())) note_remote(entry);
    if (entry.text().empty() || is_url(entry.text())) return {};
    auto path = path_in(layer, entry.text());
    note_input(path);
    return is_file(path) ? path : std::string();
  }

  const Result<std::vector<Value>>& documents_in(const std::string& path) {
    const auto [known, is_new] = m_files.try_emplace(path);
    if (!is_new || path.empty()) return known->second;
    return known->second = read_source_file(path).and_then([&](const auto& file) {
      m_tree.files.push_back(file);
      std::vector<Finding> ignored;
      return parse_yaml_or_json(*file, ignored);
    });
  }

  /// Those of a file that names no other file, and so is left to kustomize to find fault with.
  std::vector<Value> content_of(const std::string& path) {
    if (m_reading == Reading::OnlyInputs && !m_in_plugins) return {};
    return documents_in(path).value_or(std::vector<Value>());
  }

  std::pair<std::string, Value> read_kustomization(const Layer& layer) {
    std::string path;
    for (const auto* name : k_file_names) {
      if (!is_file(path_in(layer, name))) continue;
      path = path_in(layer, name);
      note_input(path);
    }
    if (path.empty()) {
      for (const auto* name : k_file_names) note_input(path_in(layer, name));
      return {path_in(layer, k_file_names[0]), {}};
    }
    const auto fields = documents_in(path).and_then([&](const std::vector<Value>& documents) {
      return with_usual_spelling(documents.empty() ? Value() : documents.front());
    });
    if (!fields) note_illegible(fields.error());
    if (fields && *fields) m_tree.documents.push_back({Role::Settings, *fields});
    return {path, fields.value_or(Value())};
  }

  const Layer* read_base(const Layer& layer, const Value& entry) {
    if (is_repository(entry.text())) note_remote(entry);
    if (entry.text().empty() || is_repository(entry.text())) return nullptr;
    const auto path = path_in(layer, entry.text());
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      note_input(path);
      return nullptr;
    }
    const auto folder = real_name(path);
    if (normal(fs::absolute(folder, ignored)) != normal(fs::absolute(path, ignored)))
      m_tree.links.push_back({path, folder});
    return read_layer(folder);
  }

  void read_resource(const Layer& layer, const Value& entry, std::vector<Layer::Resource>& resources) {
    if (is_url(entry.text()) || !is_file(path_in(layer, entry.text()))) {
      if (const auto* base = read_base(layer, entry)) resources.push_back({.base = base});
      return;
    }
    const auto path = note_file(layer, entry);
    if (m_in_plugins && !documents_in(path)) note_illegible(documents_in(path).error());
    for (const auto& document : content_of(path)) {
      std::vector<Value> objects = {document};
      if (document["kind"].text().ends_with("List") && document["items"].is_array()) objects.clear();
      if (objects.empty() && !append_objects(document, objects)) continue;
      for (const auto& object : objects)
        resources.push_back({&m_tree.documents.emplace_back(Document{Role::Resource, object})});
    }
  }

  /// The entry is a plugin's configuration, or a file or a kustomization of those.
  void read_plugins(Layer& layer, const Value& entry) {
    const bool was_in_plugins = std::exchange(m_in_plugins, true);
    Layer configs{layer.folder};
    const auto written = read_inline(entry);
    if (!written && entry.text().find_first_of("\n{") != k_nowhere) note_illegible(written.error());
    for (auto& document : written.value_or(std::vector<Document>())) {
      if (document.root.is_object()) configs.resources.push_back({&m_tree.documents.emplace_back(std::move(document))});
    }
    if (configs.resources.empty()) read_resource(layer, entry, configs.resources);
    m_in_plugins = was_in_plugins;
    for (const auto& config : replay(configs)) {
      const auto spelled = with_usual_spelling(config.object);
      if (!spelled) note_illegible(spelled.error());
      read_steps(layer, fields_of_plugin(spelled.value_or(Value())), true);
    }
  }

  /// In the order of kustomize's configureBuiltinTransformers (5.8).
  void read_steps(Layer& layer, const Value& fields, bool is_plugin) {
    using Kind = Step::Kind;
    const auto add = [&](Kind kind, const Value& entry) {
      if (!entry.empty()) layer.transformers.push_back({kind, entry});
    };
    for (const auto& entry : fields["configMapGenerator"].items()) read_generator(layer, entry, "ConfigMap");
    for (const auto& entry : fields["secretGenerator"].items()) read_generator(layer, entry, "Secret");
    for (const auto& entry : fields["patchesStrategicMerge"].items()) {
      const bool is_inline = !is_url(entry.text()) && entry.text().find_first_of("\n{") != k_nowhere;
      read_patch(layer, entry, is_inline ? Value() : entry, is_inline ? entry : Value());
    }
    for (const auto& entry : fields["patches"].items()) read_patch(layer, entry, entry["path"], entry["patch"]);
    if (!is_plugin) layer.first_patches = layer.transformers.size();
    add(Kind::Namespace, fields["namespace"]);
    add(Kind::Prefix, fields["namePrefix"]);
    add(Kind::Suffix, fields["nameSuffix"]);
    for (const auto& entry : fields["labels"].items()) add(Kind::Labels, entry["pairs"]);
    add(Kind::Labels, fields["commonLabels"]);
    add(Kind::Annotations, fields["commonAnnotations"]);
    for (const auto& entry : fields["patchesJson6902"].items()) read_patch(layer, entry, entry["path"], entry["patch"]);
    for (const auto& entry : fields["replicas"].items()) add(Kind::Replicas, entry);
    for (const auto& entry : fields["images"].items()) add(Kind::Image, entry);
    for (const auto& entry : fields["replacements"].items()) {
      for (const auto& each : entry["path"] ? content_of(note_file(layer, entry["path"])) : std::vector{entry}) {
        for (const auto& one : each.is_array() ? each.items() : std::span(&each, 1)) add(Kind::Replacement, one);
      }
    }
    for (const auto* key : {"configurations", "crds"}) {
      for (const auto& entry : fields[key].items()) note_file(layer, entry);
    }
    layer.has_own_schema |= !note_file(layer, fields["openapi"]["path"]).empty();
    for (const auto& chart : fields["helmCharts"].items()) {
      if (!chart["repo"].empty()) note_remote(chart["repo"]);
    }
  }

  void read_patch(Layer& layer, const Value& entry, const Value& path, const Value& text) {
    auto documents = read_inline(text).value_or(std::vector<Document>());
    for (auto& root : content_of(note_file(layer, path))) documents.push_back({.root = std::move(root)});
    auto& step = layer.transformers.emplace_back(Step{Step::Kind::Patch, entry});
    for (auto& document : documents) {
      document.role = document.root.is_array() ? Role::JsonPatch : Role::MergePatch;
      document.entry = entry;
      step.patches.push_back(&m_tree.documents.emplace_back(std::move(document)));
    }
  }

  /// Each value stands at its entry in the kustomization, so that no report quotes a file of secrets.
  void read_generator(Layer& layer, const Value& entry, std::string_view kind) {
    std::map<std::string, Value> data;
    const auto assign = [&](std::string_view pair, const Value& at) {
      const auto equals = std::min(pair.find('='), pair.size());
      auto text = pair.substr(std::min(equals + 1, pair.size()));
      data[std::string(pair.substr(0, equals))] = Value::scalar(Value::Type::String, text, at.span());
    };
    const auto envs = entry["env"] ? entry["envs"].appended(entry["env"]) : entry["envs"];
    for (const auto& env : envs.items()) {
      const auto path = note_file(layer, env);
      if (path.empty() || m_reading != Reading::Everything) continue;
      const auto file = read_source_file(path);
      for (const auto line : split(file ? (*file)->text() : "", '\n')) {
        if (!trim(line).empty() && !trim(line).starts_with('#')) assign(trim(line), env);
      }
    }
    for (const auto& literal : entry["literals"].items()) assign(literal.text(), literal);
    for (const auto& file : entry["files"].items()) {
      const auto equals = file.text().find('=');
      const auto name = file.str().substr(equals + 1);
      note_file(layer, file.with_scalar(Value::Type::String, name));
      data[equals != k_nowhere ? file.str().substr(0, equals) : fs::path(name).filename().string()] =
          Value::null().with_span(file.span());
    }
    std::vector<Member> members;
    members.reserve(data.size());
    for (auto& [key, value] : data) members.push_back({key, std::move(value)});
    const auto metadata = Value::object({}, entry.span())
                              .with("name", entry["name"])
                              .with("namespace", entry["namespace"])
                              .with("labels", entry["options"]["labels"])
                              .with("annotations", entry["options"]["annotations"]);
    const auto object = Value::object({{"apiVersion", Value::string("v1")},
                                       {"kind", Value::string(kind)},
                                       {"metadata", metadata},
                                       {"data", Value::object(std::move(members), entry.span())}},
                                      entry.span());
    layer.generators.push_back({Step::Kind::Generate, entry, {}, object.with("type", entry["type"])});
  }

  Tree& m_tree;
  Reading m_reading;
  bool m_in_plugins = false;  ///< Resources are then plugins' configurations, which name more files.
  std::size_t m_depth = 0;
  std::map<std::string, const Layer*> m_layers;
  std::map<std::string, Result<std::vector<Value>>> m_files;
  std::set<std::string> m_inputs;
};

}  // namespace

std::unique_ptr<const Tree> read_tree(const TargetSource& source, Reading reading) {
  auto tree = std::make_unique<Tree>();
  tree->overrides = source.kustomization;
  TreeReader(*tree, reading).read_layer(real_name(source.paths.at(0)));
  tree->may_leave_folders = !source.load_root.empty() && std::ranges::all_of(tree->inputs, [&](const auto& input) {
    return is_within(real(input), real(source.load_root));
  });
  return tree;
}

}  // namespace podfit::kustomize

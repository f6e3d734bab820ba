#include "source/targets/tree.hpp"

#include <algorithm>

#include "document/building.hpp"
#include "document/limits.hpp"
#include "document/yaml.hpp"
#include "source/helm/helm.hpp"
#include "source/input_file.hpp"
#include "source/kustomize/kustomize.hpp"
#include "source/parsed_file.hpp"

namespace podfit::targets {
namespace {

using Kind = TargetSource::Kind;

constexpr std::string_view k_kustomization_names[] = {"kustomization.yaml", "kustomization.yml", "Kustomization"};

bool is_hidden(const fs::path& path) { return path.filename().native().starts_with('.'); }

/// A `Chart.yaml` with nothing to render does not hide the manifests around it.
bool is_chart(const fs::path& folder) {
  if (!is_file(folder / "Chart.yaml")) return false;
  return is_folder(folder / "templates") || is_folder(folder / "charts") || is_folder(folder / "crds") ||
         is_file(folder / "requirements.yaml") || !peek(folder / "Chart.yaml")["dependencies"].empty();
}

void walk_into(const fs::path& folder, bool is_kustomized, Tree& tree) {
  const bool has_kustomization = !kustomization_in(folder).empty();
  if (has_kustomization) tree.rendered.push_back({Kind::Kustomize, {tidy(folder).string()}});
  if (is_chart(folder)) {
    if (!has_kustomization) tree.rendered.push_back({Kind::Helm, {tidy(folder).string()}});
    return;
  }
  is_kustomized = is_kustomized || has_kustomization;
  for (const auto& entry : entries_of(folder)) {
    if (entry != folder && is_folder(entry)) {
      if (!is_hidden(entry)) walk_into(entry, is_kustomized, tree);
    } else if (entry == folder || has_manifest_extension(entry)) {
      (is_kustomized ? tree.kustomized : tree.plain).push_back(entry.string());
    }
  }
}

}  // namespace

fs::path kustomization_in(const fs::path& folder) {
  for (const auto name : k_kustomization_names) {
    if (is_file(folder / name)) return folder / name;
  }
  return {};
}

TargetSource source_at(const fs::path& path) {
  const auto name = path.filename().string();
  if (path == "-") return {Kind::Plain, {name}};
  if (!kustomization_in(path).empty()) return {Kind::Kustomize, {tidy(path).string()}};
  if (is_chart(path)) return {Kind::Helm, {tidy(path).string()}};
  if (is_file(path)) {
    const auto folder = tidy(path.parent_path()).string();
    // Flux's object of the same kind is often kept in a file of the same name.
    if (std::ranges::count(k_kustomization_names, name) > 0) {
      const auto version = peek(path)["apiVersion"].str();
      if (version.empty() || version.starts_with("kustomize.config.k8s.io/")) return {Kind::Kustomize, {folder}};
    }
    if (name == "Chart.yaml") return {Kind::Helm, {folder}};
    if (name.ends_with(".tgz") || name.ends_with(".tar.gz")) return {Kind::Helm, {tidy(path).string()}};
  }
  return {Kind::Plain, {path.string()}};
}

fs::path marker_of(const TargetSource& source) {
  const fs::path path = source.paths.front();
  if (source.kind == Kind::Kustomize) return kustomization_in(path);
  return is_folder(path) ? path / "Chart.yaml" : path;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::error_code ignored;
  std::vector<fs::path> entries;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    if (!at->is_other(ignored) && !(at->is_symlink(ignored) && at->is_directory(ignored))) entries.push_back(*at);
  }
  if (error) return {folder};
  std::ranges::sort(entries, {}, &fs::path::native);
  return entries;
}

bool has_manifest_extension(const fs::path& path) {
  const auto& name = path.native();
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json");
}

Tree walk(const fs::path& folder) {
  Tree tree;
  walk_into(folder, false, tree);
  return tree;
}

bool mentions(const fs::path& path, std::span<const std::string_view> words) {
  if (is_folder(path)) {
    return std::ranges::any_of(entries_of(path), [&](const fs::path& entry) {
      const bool may_count = is_folder(entry) ? entry != path && !is_hidden(entry)
                                              : has_manifest_extension(entry) || entry.extension() == ".tpl";
      return may_count && mentions(entry, words);
    });
  }
  if (path == "-" || !is_file(path)) return false;
  auto file = InputFile::open(path.string());
  if (!file) return false;
  file->allow_gzip();
  std::string text;
  while (text.size() <= k_most_bytes && file->read(text).value_or(false)) {
  }
  return std::ranges::any_of(words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
}

void Coverage::add(std::span<const std::string> paths) {
  for (const auto& path : paths) m_paths.insert(real(path));
}

bool Coverage::covers(const fs::path& path) const {
  if (m_paths.empty()) return false;
  for (auto at = real(path); at.has_relative_path(); at = at.parent_path()) {
    if (m_paths.contains(at)) return true;
  }
  return false;
}

std::vector<std::string> source_inputs(const TargetSource& source) {
  if (source.kind == Kind::Helm) return chart_inputs(source);
  if (source.kind == Kind::Kustomize) return kustomization_inputs(source);
  auto inputs = source.paths;
  append(inputs, source.found);
  return inputs;
}

std::vector<TargetSource> outermost(std::span<const TargetSource> sources) {
  std::vector<std::set<fs::path>> reads;
  std::vector<std::pair<fs::path, fs::path>> places;
  for (const auto& source : sources) {
    reads.emplace_back();
    for (const auto& input : source_inputs(source)) reads.back().insert(real(input));
    places.emplace_back(real(source.paths.front()), real(marker_of(source)));
  }
  const auto uses = [&](std::size_t user, std::size_t used) {
    return reads[user].contains(places[used].first) || reads[user].contains(places[used].second);
  };
  std::vector<TargetSource> kept;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const auto marker = peek(places[index].second);
    bool is_part = marker["kind"].text() == "Component" || marker["type"].text() == "library";
    // Those that refer to each other are kept, so that building them says what is wrong.
    for (std::size_t other = 0; other < sources.size() && !is_part; ++other)
      is_part = uses(other, index) && !uses(index, other);
    if (!is_part) kept.push_back(sources[index]);
  }
  return kept;
}

bool is_placeholder(const fs::path& marker) {
  const auto written = peek(marker);
  const auto adds_objects = [&](const char* field) { return !written[field].empty(); };
  const auto is_blank = [&](const Value& resource) {
    const auto path = marker.parent_path() / resource.text();
    if (!is_file(path)) return false;
    const auto file = parse_file(path.string());
    return file && file->documents && file->documents->empty();
  };
  constexpr const char* k_fields[] = {"bases",           "components", "configMapGenerator",
                                      "secretGenerator", "generators", "helmCharts"};
  return !written["resources"].items().empty() && std::ranges::all_of(written["resources"].items(), is_blank) &&
         std::ranges::none_of(k_fields, adds_objects);
}

Value peek(const fs::path& path) {
  if (!is_file(path)) return {};
  const auto file = read_source_file(path.string());
  if (!file) return {};
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(**file, dropped);
  return documents && !documents->empty() ? placed_at(documents->front(), {}) : Value();
}

}  // namespace podfit::targets

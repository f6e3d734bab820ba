#include "source/manifests.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "document/objects.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"

namespace podfit {
namespace {

namespace fs = std::filesystem;

/// The command that turns `document` into manifests, if it is the input of Kustomize or Helm.
std::optional<std::string> render_command(const Value& document, const fs::path& path) {
  const auto folder = path.has_parent_path() ? path.parent_path().string() : ".";
  const bool is_untyped = !document["kind"];
  if (document["apiVersion"].text().starts_with("kustomize.config.k8s.io/") ||
      (is_untyped && lowercase(path.stem().string()) == "kustomization")) {
    return "kubectl kustomize " + folder;
  }
  if (is_untyped && (path.filename() == "Chart.yaml" || path.filename() == "values.yaml")) {
    return "helm template " + folder;
  }
  return std::nullopt;
}

class ManifestReader {
 public:
  Result<> read(const std::string& path) {
    std::error_code ignored;
    return path != "-" && fs::is_directory(path, ignored) ? read_folder(path) : read_file(path);
  }

  Manifests finish() && { return std::move(m_manifests); }

 private:
  /// Like kubectl, it follows a link to a file and not one to a folder, so it cannot loop.
  Result<> read_folder(const fs::path& folder) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
      entries.push_back(*at);
    if (error) return fail(folder.string() + ": " + error.message());
    std::sort(entries.begin(), entries.end());
    for (const auto& entry : entries) {
      const auto& path = entry.path();
      const auto extension = path.extension();
      Result<> result;
      if (entry.is_directory(error)) {
        if (!entry.is_symlink(error) && !path.filename().string().starts_with('.')) result = read_folder(path);
      } else if ((extension == ".yaml" || extension == ".yml" || extension == ".json") && !entry.is_other(error)) {
        result = read_file(path.string());
      }
      if (!result) return result;
    }
    return {};
  }

  bool was_read(const std::string& path) {
    struct stat status{};
    return path != "-" && ::stat(path.c_str(), &status) == 0 && !m_seen.emplace(status.st_dev, status.st_ino).second;
  }

  Result<> read_file(const std::string& path) {
    if (was_read(path)) return {};
    const auto file = read_source_file(path);
    if (!file) return fail(file.error());
    m_manifests.files.push_back(*file);
    const auto documents = parse_yaml_or_json(**file, m_manifests.findings);
    if (!documents) return fail(documents.error());
    for (const auto& document : *documents) {
      if (const auto command = render_command(document, path)) {
        return fail(to_string(document.span()) + ": this is not a manifest; render it first, as in `" + *command +
                    " | podfit check -`");
      }
      if (auto appended = append_objects(document, m_manifests.objects); !appended) return appended;
    }
    return {};
  }

  Manifests m_manifests;
  std::set<std::pair<dev_t, ino_t>> m_seen;
};

}  // namespace

Result<Manifests> read_manifests(std::span<const std::string> paths) {
  ManifestReader reader;
  for (const auto& path : paths) {
    if (const auto result = reader.read(path); !result) return fail(result.error());
  }
  auto manifests = std::move(reader).finish();
  if (!manifests.objects.empty()) return manifests;
  if (paths.empty()) return fail("no manifests were given");
  std::vector<std::string> names(paths.begin(), paths.end());
  std::ranges::replace(names, std::string("-"), std::string("<stdin>"));
  return fail(abridged(names) +
              (manifests.files.empty() ? ": found no .yaml, .yml or .json file" : ": found no objects"));
}

}  // namespace podfit

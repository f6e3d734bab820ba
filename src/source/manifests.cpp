#include "source/manifests.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include "base/invoked.hpp"
#include "base/shell.hpp"
#include "base/text.hpp"
#include "document/objects.hpp"
#include "source/parsed_file.hpp"
#include "source/total_limit.hpp"

namespace podfit {
namespace {

namespace fs = std::filesystem;

/// How to turn `document` into manifests, if it is the input of Kustomize or Helm.
std::optional<std::string> how_to_render(const Value& document, const fs::path& path) {
  const bool is_untyped = !document["kind"];
  if (document["apiVersion"].text().starts_with("kustomize.config.k8s.io/") ||
      (is_untyped && lowercase(path.stem().string()) == "kustomization")) {
    return "name the folder of its kustomization instead";
  }
  if (is_untyped && (path.filename() == "Chart.yaml" || path.filename() == "values.yaml")) {
    return "name the folder of its chart instead, and give values with --values";
  }
  return std::nullopt;
}

/// The chart that has the file below its `templates`.
std::optional<fs::path> chart_of_template(const std::string& file) {
  std::error_code ignored;
  if (file == "-") return std::nullopt;
  for (auto at = fs::absolute(file, ignored).lexically_normal(); at.has_relative_path(); at = at.parent_path()) {
    if (at.filename() == "templates" && fs::is_regular_file(at.parent_path() / "Chart.yaml", ignored))
      return fs::path(file).is_absolute() ? at.parent_path() : fs::proximate(at.parent_path(), ignored);
  }
  return std::nullopt;
}

/// Whether it is the version of a file that a tool reads, and no API server.
bool is_tool_version(std::string_view api_version) {
  constexpr std::string_view k_groups[] = {"audit.k8s.io",
                                           "backstage.io",
                                           "builtin",
                                           "chainsaw.kyverno.io",
                                           "cli.kyverno.io",
                                           "ctlptl.dev",
                                           "eksctl.io",
                                           "k3d.io",
                                           "kind.sigs.k8s.io",
                                           "kind.x-k8s.io",
                                           "kpt.dev",
                                           "kuttl.dev",
                                           "kubeadm.k8s.io",
                                           "scaffolder.backstage.io",
                                           "skaffold",
                                           "podfit",
                                           "deploy.cloud.google.com"};
  const auto group = api_version.substr(0, api_version.find('/'));
  return group.ends_with(".config.k8s.io") || std::ranges::count(k_groups, group) > 0;
}

bool is_for_a_tool(const Value& document) {
  const auto version = document["apiVersion"].text();
  const auto& metadata = document["metadata"];
  const auto& local = metadata["annotations"]["config.kubernetes.io/local-config"];
  const bool is_kubeconfig = version == "v1" && document["kind"].text() == "Config";
  const auto group = version.substr(0, version.find('/'));
  const bool is_custom = group != version && group.find('.') != std::string_view::npos && !group.ends_with(".k8s.io");
  return is_tool_version(version) || is_kubeconfig || local.text() == "true" ||
         document["items"].at(0)["apiVersion"].text() == "podfit/v1" ||
         (is_custom && !metadata && !document["spec"] && !document["items"]);
}

bool is_capitalised(std::string_view word) { return !word.empty() && word.front() >= 'A' && word.front() <= 'Z'; }

/// Whether it was meant as a Kubernetes object, even if it is not a whole one.
bool is_meant_as_object(const Value& document) {
  if (document.is_array()) return document.at(0).is_object() && is_meant_as_object(document.at(0));
  if (is_for_a_tool(document)) return false;
  const bool has_body = document["metadata"] || document["spec"] || document["items"];
  if (document["apiVersion"].is_string()) return document["kind"] || has_body;
  return is_capitalised(document["kind"].text()) && has_body;
}

/// What follows the first `key:` that starts a line at `indent`; with no indent, the first one anywhere.
std::optional<std::string_view> text_after(std::string_view text, std::string_view key,
                                           std::optional<std::size_t> indent) {
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const auto start = at > 0 && (text[at - 1] == '"' || text[at - 1] == '\'') ? at - 1 : at;
    if (indent && (start < *indent || (start > *indent && text[start - *indent - 1] != '\n') ||
                   !trim(text.substr(start - *indent, *indent)).empty())) {
      continue;
    }
    const auto colon = text.find_first_not_of("\"' \t", at + key.size());
    if (colon == std::string_view::npos || text[colon] != ':') continue;
    return text.substr(std::min(text.find_first_not_of("\"' \t", colon + 1), text.size()));
  }
  return std::nullopt;
}

/// The same for a text that does not parse.
bool looks_like_manifest(std::string_view text) {
  const auto content = trim(text);
  std::optional<std::size_t> indent;
  if (!content.starts_with('{') || content.starts_with("{{") || content.starts_with("{%") ||
      content.starts_with("{#")) {
    const auto first = text.find_first_not_of(" \t\r\n");
    indent = first == std::string_view::npos ? 0 : first - (text.rfind('\n', first) + 1);
  }
  const auto outermost = [&](std::string_view key) {
    const auto found = text_after(text, key, indent);
    return found || !indent ? found : text_after(text, key, 0);
  };
  const auto has = [&](std::string_view key) { return text_after(text, key, std::nullopt).has_value(); };
  // Other formats have these keys too, but with a number, a date or a word in lower case.
  if (const auto version = outermost("apiVersion")) {
    const auto word = version->substr(0, version->find_first_of("\"', \t\r\n"));
    return !is_tool_version(word) && (word != "v2" || has("kind")) && word.find_first_of("0123456789") != 0;
  }
  const auto kind = outermost("kind");
  const bool is_first_key =
      content.substr(std::min(content.find_first_not_of("{\" \t\r\n"), content.size())).starts_with("kind");
  return kind && (kind->empty() || kind->front() < 'a' || kind->front() > 'z') &&
         (indent || is_first_key || has("metadata"));
}

/// Like kubectl, it follows a link to a file and not one to a folder, so it cannot loop.
Result<> list_manifest_files(const fs::path& folder, std::vector<std::string>& files) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) entries.push_back(*at);
  if (error) return fail(folder.string() + ": " + error.message());
  std::sort(entries.begin(), entries.end());
  for (const auto& entry : entries) {
    const auto& path = entry.path();
    const auto extension = path.extension();
    if (entry.is_directory(error)) {
      if (entry.is_symlink(error) || path.filename().string().starts_with('.')) continue;
      if (auto listed = list_manifest_files(path, files); !listed) return listed;
    } else if ((extension == ".yaml" || extension == ".yml" || extension == ".json") && !entry.is_other(error)) {
      files.push_back(path.string());
    }
  }
  return {};
}

class ManifestReader {
 public:
  explicit ManifestReader(std::string_view way_out) : m_way_out(way_out) {}

  Result<> read_named(std::span<const std::string> paths) {
    return visit_files(paths, [&](const std::string& path, const Parse& parse) {
      std::error_code ignored;
      return path != "-" && fs::is_directory(path, ignored) ? read_folder(path) : read_file(path, parse, true);
    });
  }

  Result<> read_found(std::span<const std::string> files) {
    return visit_files(files,
                       [&](const std::string& path, const Parse& parse) { return read_file(path, parse, false); });
  }

  Manifests finish() && { return std::move(m_manifests); }

 private:
  Result<> read_folder(const fs::path& folder) {
    std::vector<std::string> files;
    const auto listed = list_manifest_files(folder, files);
    const auto read = read_found(files);
    return read ? listed : read;
  }

  Result<> read_file(const std::string& path, const Parse& parse, bool is_named) {
    if (!is_named && m_skipped.contains(path)) return {};
    const auto identity = identity_of(path);
    if (identity && m_seen.contains(*identity)) return {};
    const auto parsed = parse();
    if (!parsed) return fail(parsed.error());
    const auto& [file, documents, dropped] = *parsed;
    if (!is_named && (documents ? !documents->empty() && std::ranges::none_of(*documents, is_meant_as_object)
                                : !looks_like_manifest(file->text()))) {
      m_skipped.insert(path);
      ++m_manifests.skipped_files;
      return {};
    }
    if (!documents) return fail(documents.error().message + next_step(path, is_named));
    if (auto added = m_total.add(*file, *documents); !added) return added;
    if (identity) m_seen.insert(*identity);
    m_manifests.files.push_back(file);
    m_manifests.findings.insert(m_manifests.findings.end(), dropped.begin(), dropped.end());
    for (const auto& document : *documents) {
      if (!is_named && is_for_a_tool(document)) continue;
      if (const auto advice = how_to_render(document, path)) {
        return fail(to_string(document.span()) + ": this is not a manifest; " + *advice);
      }
      if (auto appended = append_objects(document, m_manifests.objects); !appended) return appended;
    }
    return {};
  }

  /// For a file that does not parse.
  std::string next_step(const std::string& path, bool is_named) const {
    if (const auto chart = chart_of_template(path))
      return "; name its chart instead, as in `" + own_command("check " + shell_word(chart->string())) + '`';
    return is_named || m_way_out.empty() ? "" : "; " + std::string(m_way_out);
  }

  static std::optional<std::pair<dev_t, ino_t>> identity_of(const std::string& path) {
    struct stat status{};
    if (path == "-" || ::stat(path.c_str(), &status) != 0) return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
  }

  std::string_view m_way_out;
  Manifests m_manifests;
  TotalLimit m_total;
  std::set<std::pair<dev_t, ino_t>> m_seen;
  std::set<std::string> m_skipped;
};

}  // namespace

Result<Manifests> gather_manifests(std::span<const std::string> paths, std::span<const std::string> found,
                                   std::string_view way_out) {
  ManifestReader reader(way_out);
  if (const auto read = reader.read_named(paths); !read) return fail(read.error());
  if (const auto read = reader.read_found(found); !read) return fail(read.error());
  return std::move(reader).finish();
}

Result<Manifests> read_manifests(std::span<const std::string> paths, std::string_view way_out) {
  auto manifests = gather_manifests(paths, {}, way_out);
  if (!manifests || !manifests->objects.empty()) return manifests;
  if (paths.empty()) return fail("no manifests were given");
  std::vector<std::string> names(paths.begin(), paths.end());
  std::ranges::replace(names, std::string("-"), std::string("<stdin>"));
  if (manifests->skipped_files > 0) {
    return fail(abridged(names) + ": found no objects, and skipped " + counted(manifests->skipped_files, "file") +
                " that held something else");
  }
  return fail(abridged(names) +
              (manifests->files.empty() ? ": found no .yaml, .yml or .json file" : ": found no objects"));
}

}  // namespace podfit

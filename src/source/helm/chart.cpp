#include "source/helm/chart.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

#include "document/encoding.hpp"
#include "document/limits.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"

namespace podfit::helm {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view k_local = "file://";
/// Only charts that depend on each other, or archives made to do harm, reach these.
constexpr std::size_t k_most_subchart_levels = 16;
constexpr std::size_t k_most_charts = 2000;

/// The names in `charts/` that Helm looks at.
std::set<std::string> slots_of(const Chart& chart) {
  std::set<std::string> names;
  if (chart.archive) {
    for (const auto& [path, bytes] : *chart.archive) {
      if (path.starts_with("charts/")) names.insert(path.substr(7, path.find('/', 7) - 7));
    }
  } else {
    std::error_code error;
    for (fs::directory_iterator at(chart.name_of("charts"), error), end; !error && at != end; at.increment(error))
      names.insert(at->path().filename().string());
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with('_') || name.starts_with('.'); });
  return names;
}

Result<> unpack_into(Chart& chart, const Result<std::string>& bytes) {
  if (!bytes) return fail(bytes.error());
  auto files = unpack_chart(*bytes);
  if (!files) return fail(chart.path + ": " + files.error().message);
  chart.archive = std::make_shared<const Archive>(std::move(*files));
  return {};
}

class Loader {
 public:
  Result<Chart> open(const std::string& path, std::size_t level) {
    Chart chart{.path = normal_path(path), .folder = normal_path(path)};
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      if (const auto unpacked = unpack_into(chart, read_bytes(path)); !unpacked) return fail(unpacked.error());
    }
    return complete(chart, level, true).map([&] { return std::move(chart); });
  }

 private:
  /// Helm takes a chart in `charts/` as it is, so only one that `stands_alone` can miss a dependency.
  Result<> complete(Chart& chart, std::size_t level, bool stands_alone) {
    if (level > k_most_subchart_levels || ++m_count > k_most_charts)
      return fail(chart.path + ": its dependencies lead in a circle, or are too many");
    if (auto read = read_metadata(chart); !read) return read;
    for (const auto& slot : slots_of(chart)) {
      if (auto added = add_subchart(chart, slot, level); !added) return added;
    }
    for (const auto& dependency : chart.metadata["dependencies"].items()) {
      const auto name = dependency["name"].str();
      const auto repository = dependency["repository"].str();
      if (repository.empty() || std::ranges::count(chart.subcharts, name, &Chart::name) > 0) continue;
      if (repository.starts_with(k_local) && !chart.archive) {
        auto local = open((fs::path(chart.path) / repository.substr(k_local.size())).string(), level + 1);
        if (!local) return fail(local.error());
        std::ranges::copy(local->missing, std::back_inserter(chart.missing));
        chart.subcharts.push_back(std::move(*local));
      } else if (stands_alone && std::ranges::count(chart.missing, name) == 0) {
        chart.missing.push_back(name);
      }
    }
    return {};
  }

  static Result<> read_metadata(Chart& chart) {
    chart.metadata_file = chart.read("Chart.yaml");
    if (!chart.metadata_file) return fail(chart.path + ": this is not a chart, since it has no readable Chart.yaml");
    std::vector<Finding> ignored;
    const auto documents = parse_yaml(*chart.metadata_file, ignored);
    if (!documents) return fail(documents.error());
    if (!documents->empty()) chart.metadata = documents->front();
    if (const auto older = chart.read("requirements.yaml")) {
      const auto listed = first_document(older.get())["dependencies"];
      if (listed) chart.metadata = chart.metadata.with("dependencies", listed);
    }
    return {};
  }

  Result<> add_subchart(Chart& parent, const std::string& slot, std::size_t level) {
    const auto relative = "charts/" + slot;
    Chart chart{.path = parent.name_of(relative), .folder = parent.name_of(relative), .slot = slot};
    if (slot.ends_with(".tgz") && (!parent.archive || parent.archive->contains(relative))) {
      auto unpacked = unpack_into(chart, parent.archive ? parent.archive->at(relative) : read_bytes(chart.path));
      if (!unpacked) return unpacked;
    } else if (parent.archive) {
      Archive files;
      for (const auto& [path, bytes] : *parent.archive) {
        if (path.starts_with(relative + '/')) files.emplace(path.substr(relative.size() + 1), bytes);
      }
      chart.archive = std::make_shared<const Archive>(std::move(files));
    }
    if (!chart.read("Chart.yaml")) return {};
    if (chart.archive) chart.folder = parent.name_of("charts/" + first_name(chart));
    return complete(chart, level + 1, false).map([&] { parent.subcharts.push_back(std::move(chart)); });
  }

  static std::string first_name(const Chart& chart) {
    const auto file = chart.read("Chart.yaml");
    return first_document(file.get())["name"].str();
  }

  std::size_t m_count = 0;
};

}  // namespace

Result<Chart> Chart::open(const std::string& path) { return Loader().open(path, 0); }

std::string Chart::name_of(const std::string& relative) const { return normal_path(folder + '/' + relative); }

std::shared_ptr<const SourceFile> Chart::read(const std::string& relative) const {
  if (!archive) {
    std::error_code error;
    const auto file = name_of(relative);
    return fs::is_regular_file(file, error) ? read_source_file(file).value_or(nullptr) : nullptr;
  }
  const auto found = archive->find(relative);
  TextDecoder decoder;
  std::string text;
  if (found == archive->end() || !decoder.decode(found->second, text) || !decoder.decode({}, text)) return nullptr;
  return std::make_shared<const SourceFile>(name_of(relative), std::move(text));
}

std::vector<std::string> Chart::templates() const {
  std::vector<std::string> found;
  if (archive) {
    for (const auto& [file, bytes] : *archive) {
      if (file.starts_with("templates/")) found.push_back(file);
    }
    return found;
  }
  std::error_code error;
  const auto top = name_of("templates");
  for (fs::recursive_directory_iterator at(top, error), end; !error && at != end; at.increment(error))
    found.push_back("templates/" + at->path().lexically_relative(top).string());
  std::ranges::sort(found);
  return found;
}

const Chart* Chart::subchart(std::string_view key) const {
  for (const auto& dependency : metadata["dependencies"].items()) {
    if (dependency["alias"].text() != key) continue;
    key = dependency["name"].text();
    break;
  }
  const auto found = std::ranges::find(subcharts, key, &Chart::name);
  return found == subcharts.end() ? nullptr : &*found;
}

std::vector<std::string> Chart::paths() const {
  std::vector<std::string> found;
  if (slot.empty()) found.push_back(path);
  for (const auto& each : subcharts) std::ranges::move(each.paths(), std::back_inserter(found));
  return found;
}

std::string normal_path(const std::string& path) {
  auto normal = fs::path(path).lexically_normal().string();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  // After a link to a folder, `..` does not undo the step before it.
  std::error_code error;
  const bool may_differ = path.find("..") != std::string::npos && fs::exists(path, error);
  return may_differ && !fs::equivalent(path, normal, error) ? fs::proximate(path, error).string() : normal;
}

Result<std::string> read_bytes(const std::string& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error) return fail(path + ": " + error.message());
  if (size > k_most_bytes) return fail(path + ": " + past_size_limit("this file"));
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    return fail(path + ": " + std::generic_category().message(errno));
  return bytes;
}

Value first_document(const SourceFile* file) {
  if (file == nullptr) return {};
  std::vector<Finding> ignored;
  const auto documents = parse_yaml(*file, ignored);
  return documents && !documents->empty() ? documents->front() : Value();
}

}  // namespace podfit::helm

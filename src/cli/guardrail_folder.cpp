#include "cli/guardrail_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "base/text.hpp"
#include "document/splice.hpp"
#include "document/yaml.hpp"
#include "document/yaml_writer.hpp"
#include "report/guardrails.hpp"
#include "source/file_writer.hpp"
#include "source/input_file.hpp"
#include "source/signals.hpp"

namespace podfit::cli {
namespace {

struct FolderWrite {
  std::string path;
  std::string text;
  bool is_conflict = false;
};

/// Null if there is nothing at the path.
Result<std::shared_ptr<const SourceFile>> read_if_there(const std::filesystem::path& path) {
  std::error_code missing;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, missing))) return nullptr;
  if (!std::filesystem::is_regular_file(path, missing))
    return fail(fmt::format("--out: {} is there, and is not a file", path.string()));
  return read_source_file(path.string());
}

std::string kustomization_of(const std::set<std::string>& resources) {
  auto list = Value::array();
  for (const auto& each : resources) list = list.appended(Value::string(each));
  return to_yaml(Value::object({{"apiVersion", Value::string("kustomize.config.k8s.io/v1beta1")},
                                {"kind", Value::string("Kustomization")},
                                {"resources", list}}));
}

/// Nothing if it lists them all. One that is still as podfit wrote it simply grows.
Result<std::optional<FolderWrite>> list_in(const SourceFile& file, std::set<std::string> resources) {
  std::vector<Finding> dropped;
  const auto documents = parse_yaml(file, dropped);
  if (!documents) return fail(documents.error());
  if (documents->empty())
    return FolderWrite{file.name(), std::string(file.text()) + '\n' + kustomization_of(resources), true};
  if (documents->size() > 1 || !documents->front().is_object())
    return fail(fmt::format("--out: {} is not a kustomization", file.name()));
  std::set<std::string> listed;
  for (const auto& each : documents->front()["resources"].items()) {
    listed.insert(each.str());
    resources.erase(std::filesystem::path(each.str()).lexically_normal().string());
  }
  if (resources.empty()) return std::nullopt;
  if (file.text() == kustomization_of(listed)) {
    listed.merge(resources);
    return FolderWrite{file.name(), kustomization_of(listed)};
  }
  ObjectEdits additions{documents->front().span()};
  for (const auto& each : resources)
    additions.edits.push_back({Edit::Kind::Append, {"resources"}, Value::string(each)});
  return splice(file, {&additions, 1}).map([&](std::string text) {
    return std::optional(FolderWrite{file.name(), std::move(text), true});
  });
}

Result<std::optional<FolderWrite>> kustomize(const std::filesystem::path& folder,
                                             const std::set<std::string>& resources) {
  if (resources.empty()) return std::nullopt;
  for (const auto* name : {"kustomization.yaml", "kustomization.yml", "Kustomization"}) {
    const auto file = read_if_there(folder / name);
    if (!file) return fail(file.error());
    if (*file) return list_in(**file, resources);
  }
  return FolderWrite{(folder / "kustomization.yaml").string(), kustomization_of(resources)};
}

Result<std::vector<FolderWrite>> folder_writes(const std::filesystem::path& folder,
                                               std::span<const guardrails::Guardrail> guardrails) {
  std::map<std::string, std::vector<guardrails::Guardrail>> files;
  std::set<std::string> resources;
  for (const auto& each : guardrails) {
    if (!each.file.empty()) files[each.file].push_back(each);
    if (each.is_object) resources.insert(each.file);
  }
  std::vector<FolderWrite> writes;
  for (const auto& [name, held] : files) {
    const auto old = read_if_there(folder / name);
    if (!old) return fail(old.error());
    auto text = held.front().document ? guardrails_yaml(held) : guardrails_script(held);
    if (!*old || (*old)->text() != text) writes.push_back({(folder / name).string(), std::move(text), *old != nullptr});
  }
  // It comes last, so that it never names a file that is not there.
  auto listing = kustomize(folder, resources);
  if (!listing) return fail(listing.error());
  if (*listing) writes.push_back(std::move(**listing));
  return writes;
}

}  // namespace

Result<std::vector<std::string>> write_guardrails(const std::string& folder,
                                                  std::span<const guardrails::Guardrail> guardrails, bool overwrites) {
  const auto writes = folder_writes(folder, guardrails);
  if (!writes) return fail(writes.error());
  std::vector<std::string> conflicts;
  for (const auto& each : *writes) {
    if (each.is_conflict && !overwrites) conflicts.push_back(each.path);
  }
  if (!conflicts.empty()) {
    return fail(
        fmt::format("--out: {} would change, so nothing was written; --overwrite allows that", abridged(conflicts, 5)));
  }
  std::error_code error;
  if (!writes->empty()) std::filesystem::create_directories(folder, error);
  if (error) return fail(fmt::format("--out: cannot create {}: {}", folder, error.message()));
  const HeldSignals held;
  std::vector<std::string> paths;
  for (const auto& each : *writes) {
    if (auto written = write_file(each.path, each.text); !written) return fail(written.error());
    paths.push_back(each.path);
  }
  return paths;
}

}  // namespace podfit::cli

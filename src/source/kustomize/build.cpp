#include "source/kustomize/build.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/objects.hpp"
#include "document/yaml.hpp"
#include "document/yaml_writer.hpp"
#include "source/kustomize/fields.hpp"
#include "source/process.hpp"
#include "source/scratch.hpp"

namespace podfit::kustomize {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds k_time_limit{120};

void erase_all(std::string& text, const std::string& part) {
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at)) text.erase(at, part.size());
}

/// Without its warnings about old fields, and with paths as the user knows them.
std::string complaint(std::string errors, const fs::path& scratch_root) {
  if (!scratch_root.empty()) erase_all(errors, scratch_root.string());
  std::error_code ignored;
  const auto here = fs::current_path(ignored).string() + '/';
  for (auto at = errors.find(here); at != std::string::npos && here.size() > 2; at = errors.find(here, at + 1)) {
    if (at == 0 || std::string_view(" '\"").find(errors[at - 1]) != std::string_view::npos)
      errors.erase(at, here.size());
  }
  std::vector<std::string> lines;
  for (auto line : split(trim(errors), '\n')) {
    if (line.starts_with("Error: ") || line.starts_with("error: ")) line.remove_prefix(line.find(' ') + 1);
    if (!line.starts_with("# Warning: ")) lines.emplace_back(line);
  }
  return join(lines, "\n");
}

/// `folder` is absolute, so that it is taken neither for a flag nor for a repository.
Result<std::vector<Value>> run(const Tree& tree, const fs::path& folder, const fs::path& scratch_root) {
  // Git is given no protocol, in case some version clones what the walk of the tree took for a folder.
  Command command{.arguments = {"kustomize", "build", folder.string()},
                  .environment = {{"GIT_ALLOW_PROTOCOL", "none"}},
                  .time_limit = k_time_limit};
  if (tree.may_leave_folders) command.arguments.emplace_back("--load-restrictor=LoadRestrictionsNone");
  auto outcome = run_command(command);
  if (outcome.end == CommandOutcome::End::NotFound) {
    command.arguments[0] = "kubectl";
    command.arguments[1] = "kustomize";
    outcome = run_command(command);
  }
  const auto& name = tree.root().folder;
  if (outcome.end == CommandOutcome::End::NotFound)
    return fail(name + ": this is a kustomization, and neither kustomize nor kubectl was found in PATH to build it");
  const auto program = command.arguments[0] + ' ' + command.arguments[1];
  if (!outcome.succeeded()) {
    const auto said = complaint(outcome.errors, scratch_root);
    return fail(name + ": " + program + ' ' + outcome.cause + (said.empty() ? "" : ": " + said));
  }
  const SourceFile output(name + ": the output of " + program, std::move(outcome.output));
  std::vector<Finding> ignored;
  const auto documents = parse_yaml(output, ignored);
  if (!documents) return fail(documents.error());
  std::vector<Value> objects;
  for (const auto& document : *documents) {
    if (auto appended = append_objects(document, objects); !appended) return fail(appended.error());
  }
  for (auto& object : objects) object = placed_at(object, {});
  return objects;
}

Result<> fill(const Scratch& scratch, const Tree& tree, std::span<const EditedFile> edited) {
  if (auto copied = scratch.copy(tree.inputs); !copied) return copied;
  std::error_code ignored;
  for (const auto& layer : tree.layers) fs::create_directories(scratch.place_of(layer.folder), ignored);
  for (const auto& [path, folder] : tree.links) {
    fs::create_directories(scratch.place_of(path).parent_path(), ignored);
    fs::create_directory_symlink(scratch.place_of(folder), scratch.place_of(path), ignored);
  }
  Result<Value> fields = tree.written;
  for (const auto& [file, text] : edited) {
    if (auto put = scratch.put(file->name(), text); !put) return put;
    if (file->name() != tree.path) continue;
    std::vector<Finding> dropped;
    fields = parse_yaml_or_json(SourceFile(tree.path, text), dropped).and_then([](const std::vector<Value>& documents) {
      return with_usual_spelling(documents.empty() ? Value() : placed_at(documents.front(), {}));
    });
  }
  if (!fields) return fail(fields.error());
  return tree.overrides.empty() ? Result<>() : scratch.put(tree.path, to_yaml(with_overrides(*fields, tree.overrides)));
}

}  // namespace

Result<std::vector<Value>> build(const Tree& tree, std::span<const EditedFile> edited) {
  std::error_code ignored;
  if (tree.overrides.empty() && edited.empty())
    return run(tree, fs::absolute(tree.root().folder, ignored).lexically_normal(), {});
  const auto scratch = Scratch::create();
  if (!scratch) return fail(scratch.error());
  if (auto filled = fill(*scratch, tree, edited); !filled) return fail(filled.error());
  return run(tree, scratch->place_of(tree.root().folder), scratch->root());
}

}  // namespace podfit::kustomize

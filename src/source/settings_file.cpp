#include "source/settings_file.hpp"

#include <mutex>

#include "document/yaml.hpp"
#include "source/input_file.hpp"

namespace podfit {
namespace {

void keep_until_exit(std::shared_ptr<const SourceFile> file) {
  static std::mutex mutex;
  static std::vector<std::shared_ptr<const SourceFile>> files;
  const std::scoped_lock lock(mutex);
  files.push_back(std::move(file));
}

}  // namespace

Result<Value> read_settings_file(const std::string& path) {
  const auto file = read_source_file(path);
  if (!file) return fail(file.error());
  return parse_settings_file(*file);
}

Result<Value> parse_settings_file(const std::shared_ptr<const SourceFile>& file) {
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(*file, dropped);
  if (!documents) return fail(documents.error());
  if (!dropped.empty()) {
    const auto& first = dropped.front();
    const std::string cause = first.labels.size() > 1 ? "this key is given twice" : "this would be ignored";
    return fail(to_string(first.labels.front().span) + ": " + cause + "; " + first.help);
  }
  if (documents->empty()) return fail(file->name() + ": the file is empty");
  if (documents->size() > 1) return fail(to_string((*documents)[1].span()) + ": expected one document, found a second");
  keep_until_exit(file);
  return documents->front();
}

}  // namespace podfit

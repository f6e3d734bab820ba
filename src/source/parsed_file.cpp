#include "source/parsed_file.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/parallel.hpp"
#include "document/yaml.hpp"
#include "source/input_file.hpp"

namespace podfit {
namespace {

// Together these bound what is held before the caller can count it against a limit.
constexpr std::size_t k_files_ahead = 256;
constexpr std::uintmax_t k_largest_ahead = std::uintmax_t{32} << 10;

/// Only a regular file has a size, so nothing is taken from a pipe ahead of its turn.
bool is_small_file(const std::string& path) {
  std::error_code error;
  return path != "-" && std::filesystem::file_size(path, error) <= k_largest_ahead && !error;
}

}  // namespace

Result<ParsedFile> parse_file(const std::string& path) {
  return read_source_file(path).map([](std::shared_ptr<const SourceFile> source) {
    ParsedFile file{std::move(source)};
    file.documents = parse_yaml_or_json(*file.source, file.dropped);
    return file;
  });
}

Result<> visit_files(std::span<const std::string> paths,
                     const std::function<Result<>(const std::string&, const Parse&)>& visit) {
  constexpr std::size_t k_least_for_a_thread = 16;
  while (!paths.empty()) {
    const auto batch = paths.first(std::min(paths.size(), k_files_ahead));
    paths = paths.subspan(batch.size());
    std::vector<std::optional<Result<ParsedFile>>> ahead(batch.size());
    if (const auto threads = threads_for(batch.size(), k_least_for_a_thread); threads > 1) {
      for_each_index(batch.size(), threads, [&](std::size_t index) {
        if (is_small_file(batch[index])) ahead[index] = parse_file(batch[index]);
      });
    }
    for (std::size_t index = 0; index < batch.size(); ++index) {
      auto& parsed = ahead[index];
      const auto parse = [&] { return parsed ? std::move(*parsed) : parse_file(batch[index]); };
      if (auto visited = visit(batch[index], parse); !visited) return visited;
    }
  }
  return {};
}

}  // namespace podfit

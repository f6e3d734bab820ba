#include "loadtest/result_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "document/json.hpp"
#include "source/file_writer.hpp"

namespace podfit::loadtest {

Result<> check_writable(const std::string& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) return fail(path + ": cannot write: it is a folder");
  if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT)
    return fail(fmt::format("{}: cannot write: {}", path, std::strerror(errno)));
  return Spool::open(path).map([](const Spool&) {});
}

Result<ResultFile> ResultFile::reserve(const std::string& path) {
  constexpr std::uintmax_t k_largest_result = std::uintmax_t{64} << 20;
  if (path == "-") return fail("--save needs a file; -o json prints a report");
  if (const auto writable = check_writable(path); !writable) return fail(writable.error());
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error || size == 0) return ResultFile(path, {});
  std::string earlier(std::min(size, k_largest_result), ' ');
  std::ifstream(path, std::ios::binary).read(earlier.data(), std::ssize(earlier));
  if (parse_json(earlier).value_or(Value())["kind"].text() != usage::LoadTest::k_kind)
    return fail(fmt::format("--save: {} is not the result of a load test, and will not be overwritten", path));
  return ResultFile(path, std::move(earlier));
}

Result<> ResultFile::save(const usage::LoadTest& test) const {
  return write_file(m_path, to_indented_json(test.encode()), m_earlier);
}

}  // namespace podfit::loadtest

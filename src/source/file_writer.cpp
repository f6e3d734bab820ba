#include "source/file_writer.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <vector>

#include "source/signals.hpp"

namespace podfit {
namespace {

auto write_error(std::string_view name) {
  return fail(fmt::format("{}: cannot write: {}", name, std::strerror(errno)));
}

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const auto written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno == EAGAIN) {
      // Some parents, such as Node.js, hand down a pipe that does not block.
      pollfd room{descriptor, POLLOUT, 0};
      ::poll(&room, 1, -1);
    } else if (written < 0 && errno != EINTR) {
      return false;
    }
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

bool holds(const std::string& path, std::string_view content) {
  std::ifstream file(path, std::ios::binary);
  return file && std::string(std::istreambuf_iterator<char>(file), {}) == content;
}

/// Writes the content to a descriptor. If it fails, `errno` says why.
using Content = std::function<bool(int)>;

Result<> write_in_place(const std::string& path, const Content& content) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return write_error(path);
  auto result = content(descriptor) ? Result<>() : write_error(path);
  ::close(descriptor);
  return result;
}

/// The standard stream that is open on this file, if one is.
std::optional<int> stream_to(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open{};
    if (::fstat(stream, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino) return stream;
  }
  return std::nullopt;
}

/// Where a chain of symbolic links leads, whether or not a file is there yet. It must be no loop.
std::string link_target(std::filesystem::path path) {
  std::error_code error;
  for (auto next = read_symlink(path, error); !error; next = read_symlink(path, error))
    path = path.parent_path() / next;
  return path.string();
}

mode_t new_file_mode() {
  const auto mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

Content text_content(std::string_view text) {
  return [text](int descriptor) { return write_all(descriptor, text); };
}

Result<> replace_file(const std::string& path, const Content& content, std::optional<std::string_view> expected) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return write_error(path);
  // `/dev/stdout` may lead to a log that is being appended to.
  if (const auto stream = exists && !expected ? stream_to(old) : std::nullopt)
    return content(*stream) ? Result<>() : write_error(path);
  if (exists && !S_ISREG(old.st_mode)) return write_in_place(path, content);
  if (exists && ::access(path.c_str(), W_OK) != 0) return write_error(path);
  const auto target = link_target(path);

  const HeldSignals held;
  auto scratch = target + ".podfit-XXXXXX";
  const int descriptor = ::mkstemp(scratch.data());
  if (descriptor < 0) return write_error(path);
  // Only root may give a file away, so failing to keep the owner is no reason to stop.
  [[maybe_unused]] const bool keeps_owner = exists && ::fchown(descriptor, old.st_uid, old.st_gid) == 0;
  const bool is_written = content(descriptor) &&
                          ::fchmod(descriptor, exists ? old.st_mode & 07777 : new_file_mode()) == 0 &&
                          ::fsync(descriptor) == 0;
  auto result = is_written ? Result<>() : write_error(path);
  if (::close(descriptor) != 0 && result) result = write_error(path);
  if (result && expected && (exists || !expected->empty()) && !holds(target, *expected))
    result = fail(path + ": changed while podfit was running, so it was left as it is");
  if (result && ::rename(scratch.c_str(), target.c_str()) != 0) result = write_error(path);
  if (!result) ::unlink(scratch.c_str());
  return result;
}

}  // namespace

Result<> write_file(const std::string& path, std::string_view content, std::optional<std::string_view> expected) {
  return replace_file(path, text_content(content), expected);
}

Result<Spool> Spool::open(const std::string& path) {
  // Beside the file there is room for it, and a path that cannot be written fails before any work is done.
  std::error_code error;
  const bool is_stream = path == "-" || std::filesystem::is_other(path, error);
  if (error == std::errc::too_many_symbolic_link_levels) return fail(path + ": cannot write: " + error.message());
  const auto place = is_stream ? (std::filesystem::temp_directory_path(error) / "spool").string() : link_target(path);
  auto scratch = place + ".podfit-XXXXXX";
  const HeldSignals held;
  const int descriptor = ::mkostemp(scratch.data(), O_CLOEXEC);
  if (descriptor < 0) return write_error(is_stream ? place : path);
  ::unlink(scratch.c_str());
  auto* file = ::fdopen(descriptor, "r+b");
  if (file == nullptr) return write_error(path);
  return Spool(path, file);
}

Result<> Spool::append(std::string_view content) {
  return write_all(::fileno(m_file.get()), content) ? Result<>() : write_error(m_path);
}

Result<> Spool::commit(std::string_view head) {
  const auto copy = [&](int descriptor) {
    const int source = ::fileno(m_file.get());
    std::vector<char> piece(std::size_t{1} << 20);
    if (!write_all(descriptor, head) || ::lseek(source, 0, SEEK_SET) != 0) return false;
    while (true) {
      const auto size = ::read(source, piece.data(), piece.size());
      if (size <= 0) return size == 0;
      if (!write_all(descriptor, {piece.data(), static_cast<std::size_t>(size)})) return false;
    }
  };
  if (m_path != "-") return replace_file(m_path, copy, {});
  return copy(STDOUT_FILENO) ? Result<>() : write_error("standard output");
}

Result<> write_stream(int stream, std::string_view content) {
  return write_all(stream, content) ? Result<>()
                                    : write_error(stream == STDOUT_FILENO ? "standard output" : "standard error");
}

}  // namespace podfit

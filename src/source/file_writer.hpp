#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace podfit {

/// Writes a file whole or not at all: a full disk or a kill leaves what was there. A symbolic link is followed, and
/// the mode and owner are kept. With `expected`, a file whose bytes are no longer those is left alone, as an error.
/// What is not a regular file, such as a pipe, is simply written to, and so is the file of a standard stream.
/// SIGXFSZ must be ignored, or the file size limit ends the process and leaves a scratch file.
Result<> write_file(const std::string& path, std::string_view content, std::optional<std::string_view> expected = {});

/// Content that is too large to hold, on its way to a file or to standard output (`-`). It waits in a file that has no
/// name, so however the process ends, nothing is left behind.
class Spool {
 public:
  static Result<Spool> open(const std::string& path);

  Result<> append(std::string_view content);
  /// Writes `head` and then all that was appended, as `write_file` does.
  Result<> commit(std::string_view head);

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  Spool(std::string path, std::FILE* file) : m_path(std::move(path)), m_file(file) {}

  std::string m_path;
  std::unique_ptr<std::FILE, Close> m_file;
};

/// `stream` is the descriptor of standard output or standard error.
Result<> write_stream(int stream, std::string_view content);

}  // namespace podfit

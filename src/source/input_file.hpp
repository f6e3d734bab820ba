#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/span.hpp"
#include "document/encoding.hpp"
#include "source/gzip.hpp"

namespace podfit {

/// A file, a pipe or standard input (`-`), read piece by piece as UTF-8.
class InputFile {
 public:
  static Result<InputFile> open(const std::string& path);

  /// Before the first read: if the bytes start as gzip does, whatever the name, they are unpacked.
  void allow_gzip() { m_allows_gzip = true; }

  /// The path, or `<stdin>`.
  const std::string& name() const { return m_name; }
  /// Appends the next piece, and returns whether more may follow.
  Result<bool> read(std::string& text);

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  InputFile(std::string name, std::FILE* file) : m_name(std::move(name)), m_file(file) {}

  /// Each is empty only at the end, and valid until the next call.
  Result<std::string_view> read_stored();
  Result<std::string_view> read_unpacked();

  std::string m_name;
  std::unique_ptr<std::FILE, Close> m_file;
  TextDecoder m_decoder;
  std::vector<char> m_bytes;
  bool m_allows_gzip = false;
  std::optional<GzipReader> m_gzip;
  std::string m_unpacked;
};

/// The whole of a file, up to the size limit.
Result<std::shared_ptr<const SourceFile>> read_source_file(const std::string& path);

}  // namespace podfit

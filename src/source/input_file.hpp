#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/span.hpp"
#include "document/encoding.hpp"

namespace podfit {

/// A file, a pipe or standard input (`-`), read piece by piece as UTF-8.
class InputFile {
 public:
  static Result<InputFile> open(const std::string& path);

  /// The path, or `<stdin>`.
  const std::string& name() const { return m_name; }
  /// Appends the next piece, and returns whether more may follow.
  Result<bool> read(std::string& text);

 private:
  struct Close {
    void operator()(std::FILE* file) const;
  };

  InputFile(std::string name, std::FILE* file) : m_name(std::move(name)), m_file(file) {}

  std::string m_name;
  std::unique_ptr<std::FILE, Close> m_file;
  TextDecoder m_decoder;
  std::vector<char> m_bytes;
};

/// The whole of a file, up to the size limit.
Result<std::shared_ptr<const SourceFile>> read_source_file(const std::string& path);

}  // namespace podfit

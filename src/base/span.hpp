#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace podfit {

/// One-based; the column counts characters.
struct Position {
  std::size_t line = 1;
  std::size_t column = 1;
};

/// A user's file as UTF-8 with no byte order mark. It must outlive every `Span` into it.
class SourceFile {
 public:
  SourceFile(std::string name, std::string text);

  const std::string& name() const { return m_name; }
  std::string_view text() const { return m_text; }
  Position position(std::size_t offset) const;
  std::size_t line_start(std::size_t line) const { return m_line_starts.at(line - 1); }
  /// A line without its ending.
  std::string_view line(std::size_t line) const;

 private:
  std::size_t characters_before(std::size_t offset) const;

  std::string m_name;
  std::string m_text;
  std::vector<std::size_t> m_line_starts;
  std::vector<std::size_t> m_characters_before_block;  ///< Keeps a column cheap on a line of many megabytes.
};

/// A range of bytes in a file, or nowhere.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  explicit operator bool() const { return file != nullptr; }
  bool operator==(const Span&) const = default;
};

/// `file:line:column`, or nothing for nowhere.
std::string to_string(const Span& span);

}  // namespace podfit

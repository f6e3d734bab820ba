#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>

#include "base/result.hpp"
#include "document/layout.hpp"
#include "document/styled_writer.hpp"

namespace podfit {

/// One document of a file, read again by itself to learn how it is written.
struct WrittenDocument {
  const SourceFile* file = nullptr;
  /// In `file`: a JSON value exactly, or all the lines between two `---`.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_read_as_json = false;
  /// A copy of that range, to which `root` refers. YAML's last line is given an ending.
  std::unique_ptr<const SourceFile> copy = {};
  Layout root = {};
  Style style = {};

  std::string_view text() const { return copy->text(); }
  /// A span of the file or of the copy as one of the copy; nowhere if it is not in this document.
  Span local(Span span) const;
  /// `file:line:column` for an offset in the copy.
  std::string place(std::size_t offset) const;
  /// The node that `value` was read from, if it still has the same content.
  const Layout* source_of(const Value& value) const;
};

/// The documents of a file, each read when it is first asked for, at a cost that does not depend on the others.
class WrittenDocuments {
 public:
  explicit WrittenDocuments(const SourceFile& file) : m_file(file) {}

  /// The one that holds the value at `span`. It lives as long as this does.
  Result<const WrittenDocument*> around(Span span);

 private:
  const SourceFile& m_file;
  std::map<std::size_t, WrittenDocument> m_by_end;
};

}  // namespace podfit

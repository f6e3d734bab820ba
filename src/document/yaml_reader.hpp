#pragma once

#include <cstddef>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "document/list_visitor.hpp"
#include "document/text_window.hpp"
#include "document/value.hpp"

namespace podfit {

/// The documents between two offsets of a file, with spans. Empty and null ones are skipped.
Result<std::vector<Value>> read_yaml(const SourceFile& file, std::size_t begin, std::size_t end,
                                     std::vector<Finding>& dropped);

/// Visits the rest of a streamed text. Content that kubectl would drop is an error here, and dumps that were joined
/// with no `---` between them are told apart by their `apiVersion` lines.
Result<> scan_yaml(TextWindow& text, ListVisitor& visitor);

}  // namespace podfit

#pragma once

#include "base/result.hpp"
#include "document/list_visitor.hpp"
#include "document/text_window.hpp"

namespace podfit {

/// Reads a dump to its end: JSON objects, then YAML documents, either of which may be absent.
/// The `Warning:` lines that kubectl prints between them are skipped.
Result<> scan_lists(TextWindow& text, ListVisitor& visitor);

}  // namespace podfit

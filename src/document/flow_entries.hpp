#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "document/written_document.hpp"

namespace podfit {

/// With no `node` it is new, and with no `text` it is removed.
struct FlowEntry {
  const Layout* node = nullptr;
  std::optional<std::string> text = {};
};

/// The indentation of entries that start a line; nothing if the collection has none such.
std::optional<std::string_view> entry_indentation(std::string_view text, const Layout& collection);

/// The collection from bracket to bracket with these entries, and with the commas, spaces and comments that it had.
/// It must have had an entry, and must keep or get one.
std::string join_flow_entries(const WrittenDocument& document, const Layout& collection,
                              std::span<const FlowEntry> entries, bool keeps_comments);

}  // namespace podfit

#pragma once

#include <optional>
#include <span>
#include <string>

#include "document/written_document.hpp"

namespace podfit {

/// New text for a document. It is a proposal, and must be read again before it is trusted.
struct Revision {
  std::string text;
  /// The first anchor or alias that the change met, which is to blame if the text does not read as wanted.
  std::optional<Error> doubt = {};
};

/// Changes as little of `document` as makes it read as `wanted`, a mapping that is not empty, and adds a document
/// for each of `added`. Values that come from one of `documents` keep the text that they have there.
Revision revise(WrittenDocuments& documents, const WrittenDocument& document, const Value& wanted,
                std::span<const Value> added);

}  // namespace podfit

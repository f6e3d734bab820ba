#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/span.hpp"

namespace podfit {

/// A change to one of the user's files, in the bytes that are on disk.
struct Rewrite {
  std::string path;
  std::string before;
  std::string after;
  std::string diff;  ///< With its headers, as `git apply` takes it from the working directory.
};

/// `text` is the edited text of `file`. It gets the file's own encoding and byte order mark.
/// It is an error if the file no longer reads as it did, or if it has bytes that would not survive.
/// Standard input has a diff, and an empty `path`. A file that has no text and does not exist is a new one.
Result<Rewrite> prepare_rewrite(const SourceFile& file, std::string_view text);

}  // namespace podfit

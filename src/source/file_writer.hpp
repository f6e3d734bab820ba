#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"

namespace podfit {

/// Writes a file whole or not at all: a full disk or a kill leaves what was there. A symbolic link is followed, and
/// the mode and owner are kept. With `expected`, a file whose bytes are no longer those is left alone, as an error.
/// What is not a regular file, such as a pipe, is simply written to.
Result<> write_file(const std::string& path, std::string_view content, std::optional<std::string_view> expected = {});

/// `stream` is the descriptor of standard output or standard error.
Result<> write_stream(int stream, std::string_view content);

}  // namespace podfit

#pragma once

#include <string>

namespace podfit {

/// By a shell pattern, in which `*` also matches `/`. An empty pattern matches anything.
bool matches_pattern(const std::string& pattern, const std::string& text);
/// The same, and a pattern for a folder covers all that is below it.
bool matches_path(std::string pattern, const std::string& path);

}  // namespace podfit

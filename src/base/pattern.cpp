#include "base/pattern.hpp"

#include <fnmatch.h>

namespace podfit {

bool matches_pattern(const std::string& pattern, const std::string& text) {
  return pattern.empty() || ::fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_path(std::string pattern, const std::string& path) {
  if (pattern.starts_with("./")) pattern.erase(0, 2);
  if (pattern.ends_with('/')) pattern.pop_back();
  return matches_pattern(pattern, path) || matches_pattern(pattern + "/*", path) ||
         (pattern.starts_with("**/") && matches_path(pattern.substr(3), path));
}

}  // namespace podfit

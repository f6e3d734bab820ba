#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

struct ParsedFile {
  std::shared_ptr<const SourceFile> source;
  Result<std::vector<Value>> documents = {};
  std::vector<Finding> dropped = {};
};

/// Fails only if it cannot be read: text that does not parse may be some other tool's.
Result<ParsedFile> parse_file(const std::string& path);

/// Gives what `parse_file` would. Call it at most once.
using Parse = std::function<Result<ParsedFile>()>;

/// Calls `visit` for each path in order, on the caller's thread, until one fails. Other threads parse ahead.
Result<> visit_files(std::span<const std::string> paths,
                     const std::function<Result<>(const std::string& path, const Parse&)>& visit);

}  // namespace podfit

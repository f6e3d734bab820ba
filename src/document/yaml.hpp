#pragma once

#include <vector>

#include "base/finding.hpp"
#include "base/result.hpp"
#include "base/span.hpp"
#include "document/value.hpp"

namespace podfit {

/// The documents of a YAML file as kubectl reads them, of any shape and with spans. Empty and null ones are skipped.
/// What kubectl would drop without a word is appended to `dropped`.
Result<std::vector<Value>> parse_yaml(const SourceFile& file, std::vector<Finding>& dropped);

/// The same for a file that may also be JSON values one after another, or one JSON object and then YAML.
Result<std::vector<Value>> parse_yaml_or_json(const SourceFile& file, std::vector<Finding>& dropped);

}  // namespace podfit

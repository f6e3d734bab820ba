#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// The one YAML or JSON document in a file, of any shape. Its spans stay valid until the process ends.
/// A repeated key is an error, so that no setting is lost unnoticed.
Result<Value> read_settings_file(const std::string& path);
/// The same for one that has been read.
Result<Value> parse_settings_file(const std::shared_ptr<const SourceFile>& file);

}  // namespace podfit

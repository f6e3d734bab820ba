#pragma once

#include <string>

#include "base/result.hpp"
#include "document/value.hpp"

namespace podfit {

/// The one YAML or JSON document in a file, of any shape. Its spans stay valid until the process ends.
Result<Value> read_settings_file(const std::string& path);

}  // namespace podfit

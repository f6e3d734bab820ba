#pragma once

#include <string>

#include "base/span.hpp"

namespace podfit {

/// The nearest `.podfit.yaml` from the working directory upwards; empty if there is none.
std::string find_config_file();

/// The path of `file` from the folder that holds `config_path`.
std::string path_from_config(const std::string& config_path, const SourceFile& file);

}  // namespace podfit

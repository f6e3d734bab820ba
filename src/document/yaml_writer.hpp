#pragma once

#include <string>

#include "document/value.hpp"

namespace podfit {

/// One document in kubectl's block style, with a final newline. It reads back as the same tree.
std::string to_yaml(const Value& value);

}  // namespace podfit

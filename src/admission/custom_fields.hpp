#pragma once

#include <string>

#include "model/schema.hpp"

/// The types of the fields that podfit's models of custom resources read, as their definitions give them.
namespace podfit {

/// The API server's refusal of those that have another type.
Invalidity check_custom_fields(const Value& object);

/// Names a count that the API server may take, but that says nothing of how many pods there are. Empty if none does.
std::string unusable_count(const Value& object);

}  // namespace podfit

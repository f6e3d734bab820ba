#pragma once

#include <string_view>
#include <vector>

/// What may be secret in the mutations that a policy writes as one string. The rest says which fields they touch.
namespace podfit {

/// The string literals of a CEL expression that it may write as a variable's value, an argument, an annotation or a
/// Secret's data. Each is a part of `expression`, without its quotes.
std::vector<std::string_view> secret_literals(std::string_view expression);

/// Of a JSON patch that names such a place, or that is withheld already: all that lies between its paths.
std::vector<std::string_view> secret_stretches(std::string_view patch);

}  // namespace podfit

#pragma once

#include <string>
#include <vector>

#include "base/span.hpp"
#include "document/value.hpp"

namespace podfit {

/// One complaint of the API server.
struct FieldError {
  std::string text;       ///< In the server's words: `spec.replicas: Invalid value: -1: must be ...`.
  Value at = {};          ///< The value at fault, or the nearest enclosing one that has a span.
  std::string hint = {};  ///< What the server leaves out: `did you mean "resources"?`.
};

/// Why the API server refuses an object as malformed. It accepts the object if there are no errors.
struct Invalidity {
  std::string message = {};  ///< The whole sentence: `Deployment.apps "web" is invalid: [a, b]`.
  std::vector<FieldError> errors = {};

  explicit operator bool() const { return !errors.empty(); }
};

/// Unknown and mistyped fields, as strict decoding finds them. Of a kind with no schema, only `metadata` is checked.
Invalidity check_fields(const Value& object);

}  // namespace podfit

#pragma once

#include "document/value.hpp"

namespace podfit {

/// The object as the API server holds it after decoding and defaulting, so that two objects that mean the same compare
/// equal: defaults are filled in, each with its origin; quantities are canonical strings; nulls, and the zero values
/// that the server omits, are gone. Applying it twice changes nothing. It is safe on any tree.
///
/// A Pod also gets what a template does not: requests from limits, pod-level requests, and host ports.
Value with_defaults(const Value& object);

/// As `==` for parts of objects that have their defaults, but quantities compare by amount: `1Gi` is `1024Mi`, and also
/// `1073741824`. The server and the controllers decide this way whether something has changed.
bool equivalent(const Value& a, const Value& b);

/// What the server adds to an admitted Pod before it validates it: `matchLabelKeys` and `mismatchLabelKeys` are merged
/// into their selectors, AppArmor annotations become fields, and `status` becomes its phase and QoS class.
Value prepared_for_create(const Value& pod);

}  // namespace podfit

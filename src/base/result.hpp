#pragma once

#include <tl/expected.hpp>

#include <string>
#include <utility>

namespace podfit {

/// Why podfit could not do its job. A manifest that Kubernetes would refuse is a finding instead.
struct Error {
  std::string message;  ///< Starts with `file:line:column: ` where there is one.
};

template <class T = void>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> fail(std::string message) { return tl::unexpected(Error{std::move(message)}); }
inline tl::unexpected<Error> fail(Error error) { return tl::unexpected(std::move(error)); }

}  // namespace podfit

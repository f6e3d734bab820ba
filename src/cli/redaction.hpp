#pragma once

#include <deque>
#include <span>

#include "analysis/check.hpp"

namespace podfit::cli {

/// Takes out of a result all that its reports must not show: the spans in `withheld`, the values of `manifests` that a
/// snapshot would withhold, and every digest. Only the diff that `fix` prints for `git apply` stays exact.
///
/// The labels then point into the files that are returned, in which each line and column is where it was.
[[nodiscard]] std::deque<SourceFile> redact(CheckResult& result, std::span<const Value> manifests);

}  // namespace podfit::cli

#pragma once

#include <deque>

#include "analysis/check.hpp"
#include "source/manifests.hpp"

namespace podfit::cli {

/// Takes out of a result all that its reports must not show: the spans in `withheld`, the values of `manifests` that a
/// snapshot would withhold, and every digest. Only the diff that `fix` prints for `git apply` stays exact.
///
/// The labels then point into the files that are returned, in which each line and column is where it was.
[[nodiscard]] std::deque<SourceFile> redact(CheckResult& result, const Manifests& manifests);

}  // namespace podfit::cli

#pragma once

#include <string>
#include <string_view>

#include "base/finding.hpp"

/// What findings have in common, so that a report can say it once.
namespace podfit {

/// The message without the object that it starts with.
std::string_view remark_of(const Finding& finding);

/// The same, and it does not say which containers it is about.
std::string anonymous_remark_of(const Finding& finding);

/// Of a pod that is pending or refused: all that explains it, without its own name and amounts. Two failures for which
/// this is equal have one cause. Empty for any other finding.
std::string failure_cause_of(const Finding& finding);

}  // namespace podfit

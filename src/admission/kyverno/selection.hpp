#pragma once

#include "admission/kyverno/subject.hpp"

namespace podfit::kyverno {

/// In an order that makes "and" the least, and "or" the greatest.
enum class Fit { No, Maybe, Yes };

/// Of a `match` or `exclude`. In a rule that autogen made, `Pod` stands for the subject's kind.
Fit selects(const Value& selection, const Subject& subject, bool is_autogen = false);
/// Of a label selector on the subject's namespace.
Fit selects_namespace(const Value& selector, const Subject& subject);
bool selects_labels(const Value& selector, const Value& labels);

/// The filters of a `match` or `exclude`, in whichever form it is written.
std::span<const Value> filters_of(const Value& selection);
bool names_pod(const Value& filter);

}  // namespace podfit::kyverno

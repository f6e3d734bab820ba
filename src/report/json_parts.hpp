#pragma once

#include "base/finding.hpp"
#include "document/building.hpp"
#include "scheduler/diagnosis.hpp"

namespace podfit {

inline Value count_json(std::size_t number) { return Value::integer(static_cast<std::int64_t>(number)); }

/// The members that name an object.
std::vector<Member> identity(const ObjectName& name);
Value blocker_json(const Blocker& blocker);

}  // namespace podfit

#pragma once

#include "source/targets/declared.hpp"

namespace podfit::targets {

/// Gives the candidates distinct names, and keeps those that the query asks for.
Result<std::vector<Target>> choose(std::vector<Candidate> candidates, const TargetQuery& query);

}  // namespace podfit::targets

#pragma once

#include "scheduler/diagnosis.hpp"
#include "scheduler/hami_cards.hpp"

namespace podfit::hami {

/// What is wrong with the card that is nearest to completing the container's need.
Cause cause_of(const Shortfall& shortfall, const Wishes& wishes, const Allowance& left);

}  // namespace podfit::hami

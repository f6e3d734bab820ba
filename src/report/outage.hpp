#pragma once

#include <string>

#include "document/value.hpp"

namespace podfit {

struct OutageReport;

/// The ranking of the scenarios that do harm; with `verbose`, of all.
std::string outage_text(const OutageReport& report, bool verbose);
/// The members that the JSON report gains.
Value outage_json(const OutageReport& report);

}  // namespace podfit

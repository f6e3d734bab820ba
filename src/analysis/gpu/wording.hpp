#pragma once

#include "analysis/gpu/concerns.hpp"

namespace podfit::gpu {

/// `16Gi`, `14.8Gi`.
std::string memory_text(std::int64_t bytes);
/// Of a measured amount, to the nearest byte.
std::string memory_text(double bytes);
/// As it stands in a sentence: "a hand-made resource".
std::string scheme_phrase(Scheme scheme);
/// A row for each card that has tenants.
std::vector<Detail::Row> card_rows(const NodeLedger& node, const std::vector<Card>& cards);

std::string_view rule_of(Concern::Kind kind);
/// Of concerns of one kind, which it sorts so that the worst is first and speaks for all. It names no object.
Finding finding_of(std::vector<const Concern*>& concerns);

}  // namespace podfit::gpu

#include "source/total_limit.hpp"

#include <fmt/core.h>

#include "document/limits.hpp"

namespace podfit {

void TotalLimit::count(const Value& value) {
  ++m_values;
  for (const auto& item : value.items()) count(item);
  for (const auto& member : value.members()) count(member.value);
}

Result<> TotalLimit::add(const SourceFile& file, std::span<const Value> documents) {
  constexpr std::size_t k_most_total_bytes = 4 * k_most_bytes;
  constexpr std::size_t k_most_total_values = 2 * k_most_values;
  m_bytes += file.text().size();
  for (const auto& document : documents) count(document);
  if (m_bytes <= k_most_total_bytes && m_values <= k_most_total_values) return {};
  return fail(
      fmt::format("{}: with this file, the manifests are past the total limit of {} MiB or {} million values; "
                  "check them in parts",
                  file.name(), k_most_total_bytes >> 20, k_most_total_values / 1'000'000));
}

}  // namespace podfit

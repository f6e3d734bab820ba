#include "document/member_list.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace podfit {

Value MemberList::set(std::string key, Value value) {
  constexpr std::size_t k_most_unindexed = 32;
  if (const auto at = index_of(key); at < m_members.size()) return std::exchange(m_members[at].value, std::move(value));
  constexpr std::size_t k_usual_size = 4;
  if (m_members.empty()) m_members.reserve(k_usual_size);
  m_members.push_back({std::move(key), std::move(value)});
  if (m_members.size() > k_most_unindexed) {
    for (auto at = m_index.size(); at < m_members.size(); ++at) m_index.emplace(m_members[at].key, at);
  }
  return {};
}

std::size_t MemberList::index_of(std::string_view key) const {
  if (m_index.empty())
    return static_cast<std::size_t>(std::ranges::find(m_members, key, &Member::key) - m_members.begin());
  const auto found = m_index.find(key);
  return found != m_index.end() ? found->second : m_members.size();
}

Finding duplicate_key(std::string_view key, Span winner, Span loser) {
  return {.rule = "duplicate-key",
          .severity = Severity::Warning,
          .message = "the key " + quote(key) + " is given twice, and kubectl keeps only the last",
          .labels = {{winner, "this one counts"}, {loser, "this one is dropped"}},
          .help = "remove one of them, or join their contents",
          .key = std::string(key)};
}

}  // namespace podfit

#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/finding.hpp"
#include "base/symbol.hpp"
#include "document/value.hpp"

namespace podfit {

/// Collects an object's members in linear time. A repeated key keeps its first place and takes its last value.
class MemberList {
 public:
  /// Returns the value that this one replaces, which is missing for a new key.
  Value set(std::string key, Value value);
  bool contains(std::string_view key) const { return index_of(key) < m_members.size(); }
  const std::vector<Member>& members() const { return m_members; }
  Value finish(Span span = {}) && { return Value::object(std::move(m_members), span); }

 private:
  std::size_t index_of(std::string_view key) const;

  std::vector<Member> m_members;
  std::unordered_map<std::string, std::size_t, TextHash, std::equal_to<>> m_index;  ///< Empty for a small object.
};

Finding duplicate_key(std::string_view key, Span winner, Span loser);

}  // namespace podfit

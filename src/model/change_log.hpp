#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "model/node.hpp"

namespace podfit {

/// The nodes whose size or load has changed, rollbacks included. What was worked out for any other node still holds.
class ChangeLog {
 public:
  std::uint64_t now() const { return m_forgotten + m_nodes.size(); }

  /// Nothing if any node may have changed, or there may be more or fewer of them. Moment 0 is before everything.
  std::optional<std::span<const NodeId>> since(std::uint64_t moment) const {
    if (moment < m_forgotten) return std::nullopt;
    return std::span(m_nodes).subspan(moment - m_forgotten);
  }

  void add(NodeId node) {
    // To catch up on more than this costs as much as to start again.
    constexpr std::size_t k_kept = 8192;
    if (m_nodes.size() == 2 * k_kept) {
      m_nodes.erase(m_nodes.begin(), m_nodes.begin() + k_kept);
      m_forgotten += k_kept;
    }
    m_nodes.push_back(node);
  }

  void add_all() {
    m_forgotten = now() + 1;
    m_nodes.clear();
  }

 private:
  std::uint64_t m_forgotten = 1;
  std::vector<NodeId> m_nodes;
};

}  // namespace podfit

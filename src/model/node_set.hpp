#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "model/node.hpp"

namespace podfit {

/// One bit for each node of a cluster.
class NodeSet {
 public:
  NodeSet() = default;
  NodeSet(std::size_t nodes, bool full) : m_words((nodes + 63) / 64, full ? ~std::uint64_t{0} : 0) {
    if (full && nodes % 64 != 0) m_words.back() >>= 64 - nodes % 64;
  }

  template <class Predicate>
  static NodeSet where(std::size_t nodes, const Predicate& holds) {
    NodeSet set(nodes, false);
    for (std::size_t first = 0; first < nodes; first += 64) {
      std::uint64_t word = 0;
      const auto count = std::min<std::size_t>(64, nodes - first);
      for (std::size_t bit = 0; bit < count; ++bit)
        word |= std::uint64_t{holds(static_cast<NodeId>(first + bit))} << bit;
      set.m_words[first / 64] = word;
    }
    return set;
  }

  bool contains(NodeId node) const { return (m_words[node / 64] >> node % 64 & 1) != 0; }

  void set(NodeId node, bool member) {
    auto& word = m_words[node / 64];
    word = (word & ~(std::uint64_t{1} << node % 64)) | std::uint64_t{member} << node % 64;
  }

  NodeSet& operator&=(const NodeSet& other) {
    for (std::size_t i = 0; i < m_words.size(); ++i) m_words[i] &= other.m_words[i];
    return *this;
  }

  NodeSet& operator|=(const NodeSet& other) {
    for (std::size_t i = 0; i < m_words.size(); ++i) m_words[i] |= other.m_words[i];
    return *this;
  }

  /// In rising order. `visit` may take the node that it is given out of the set.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (std::size_t i = 0; i < m_words.size(); ++i) {
      for (auto word = m_words[i]; word != 0; word &= word - 1)
        visit(static_cast<NodeId>(i * 64 + std::countr_zero(word)));
    }
  }

 private:
  std::vector<std::uint64_t> m_words;
};

}  // namespace podfit

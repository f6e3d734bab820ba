#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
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

  bool empty() const { return !intersects(*this); }
  std::span<const std::uint64_t> words() const { return m_words; }
  /// The number of nodes, rounded up to whole words.
  std::size_t padded_size() const { return m_words.size() * 64; }

  std::size_t count() const {
    std::size_t sum = 0;
    for (const auto word : m_words) sum += static_cast<std::size_t>(std::popcount(word));
    return sum;
  }

  bool intersects(const NodeSet& other) const {
    for (std::size_t i = 0; i < m_words.size(); ++i) {
      if ((m_words[i] & other.m_words[i]) != 0) return true;
    }
    return false;
  }

  void set(NodeId node, bool member) {
    auto& word = m_words[node / 64];
    word = (word & ~(std::uint64_t{1} << node % 64)) | std::uint64_t{member} << node % 64;
  }

  NodeSet& operator&=(const NodeSet& other) {
    return combine(other, [](std::uint64_t own, std::uint64_t theirs) { return own & theirs; });
  }

  NodeSet& operator|=(const NodeSet& other) {
    return combine(other, [](std::uint64_t own, std::uint64_t theirs) { return own | theirs; });
  }

  NodeSet& operator-=(const NodeSet& other) {
    return combine(other, [](std::uint64_t own, std::uint64_t theirs) { return own & ~theirs; });
  }

  /// In rising order. `visit` may take the node that it is given out of the set.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (std::size_t i = 0; i < m_words.size(); ++i) visit_word(i, m_words[i], visit);
  }

  /// Takes out the nodes that are in `other` too, and visits them.
  template <class Visitor>
  void take_common(const NodeSet& other, const Visitor& visit) {
    for (std::size_t i = 0; i < m_words.size(); ++i)
      visit_word(i, std::exchange(m_words[i], m_words[i] & ~other.m_words[i]) & other.m_words[i], visit);
  }

 private:
  template <class Visitor>
  static void visit_word(std::size_t index, std::uint64_t word, const Visitor& visit) {
    for (; word != 0; word &= word - 1) visit(static_cast<NodeId>(index * 64 + std::countr_zero(word)));
  }

  template <class Operation>
  NodeSet& combine(const NodeSet& other, const Operation& operation) {
    const auto* theirs = other.m_words.data();
    for (auto& word : m_words) word = operation(word, *theirs++);
    return *this;
  }

  std::vector<std::uint64_t> m_words;
};

}  // namespace podfit

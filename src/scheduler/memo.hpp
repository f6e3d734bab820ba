#pragma once

#include <map>
#include <memory>
#include <vector>

#include "model/change_log.hpp"
#include "scheduler/ranking.hpp"

namespace podfit::scheduler {

/// An answer for each node, that depends on that node's size and load alone.
class NodeAnswers {
 public:
  /// Calls `work_out` for each of `wanted` that has changed since it was last worked out.
  template <class WorkOut>
  void refresh(const ChangeLog& log, std::size_t nodes, const NodeSet& wanted, const WorkOut& work_out) {
    if (const auto changed = log.since(std::exchange(m_seen, log.now()))) {
      for (const auto node : *changed) m_stale.set(node, true);
    } else {
      m_stale = passing = NodeSet(nodes, true);
      points.assign(m_stale.padded_size(), 0);
    }
    m_stale.take_common(wanted, work_out);
  }

  NodeSet passing;             ///< A filter's answers.
  std::vector<Points> points;  ///< A scorer's.

 private:
  std::uint64_t m_seen = 0;
  NodeSet m_stale;
};

/// What cycles share. Pods of many shapes ask for the same amounts, and a fork changes few nodes, so answers outlast
/// both.
class Memo {
 public:
  /// All that the answers depend on, apart from the nodes.
  using Key = std::vector<std::uint64_t>;

  std::shared_ptr<NodeAnswers> answers(Key key) {
    // About 20 MB, on the largest cluster.
    constexpr std::size_t k_most_entries = 1024;
    if (m_answers.size() == k_most_entries) m_answers.clear();
    auto& entry = m_answers[std::move(key)];
    if (!entry) entry = std::make_shared<NodeAnswers>();
    return entry;
  }

  Ranking ranking;

 private:
  std::map<Key, std::shared_ptr<NodeAnswers>> m_answers;
};

}  // namespace podfit::scheduler

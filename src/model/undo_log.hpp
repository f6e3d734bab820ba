#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace podfit {

/// Records how to undo changes while a checkpoint is open, and nothing otherwise.
class UndoLog {
 public:
  UndoLog() = default;
  /// The steps act on the original, so a copy has none.
  UndoLog(const UndoLog& /*original*/) {}
  UndoLog& operator=(const UndoLog&) = delete;

  std::size_t open() {
    ++m_open;
    return m_steps.size();
  }

  /// Checkpoints close in the reverse order of their opening.
  void roll_back(std::size_t checkpoint) {
    for (; m_steps.size() > checkpoint; m_steps.pop_back()) m_steps.back()();
    --m_open;
  }

  template <class Step>
  void record(Step&& step) {
    if (m_open > 0) m_steps.emplace_back(std::forward<Step>(step));
  }

  /// `map[key] = value`, undoably. The map must stay where it is while the checkpoint is open.
  template <class Map>
  void assign(Map& map, const typename Map::key_type& key, typename Map::mapped_type value) {
    const auto [entry, is_new] = map.try_emplace(key);
    if (is_new) {
      record([&map, key] { map.erase(key); });
    } else if (m_open > 0) {
      record([&map, key, old = std::move(entry->second)] { map[key] = old; });
    }
    entry->second = std::move(value);
  }

  /// `map.erase(key)`, undoably.
  template <class Map>
  void erase(Map& map, const typename Map::key_type& key) {
    const auto found = map.find(key);
    if (found == map.end()) return;
    record([&map, key, old = std::move(found->second)] { map[key] = old; });
    map.erase(found);
  }

 private:
  std::vector<std::function<void()>> m_steps;
  int m_open = 0;
};

}  // namespace podfit

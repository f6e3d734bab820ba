#include "base/symbol.hpp"

#include <mutex>
#include <unordered_set>

namespace podfit {

Symbol::Symbol(std::string_view text) {
  if (text.empty()) return;
  struct Pool {
    std::mutex mutex;
    std::unordered_set<std::string, TextHash, std::equal_to<>> texts;
  };
  // Never destroyed, so that symbols in static objects stay valid at exit.
  static Pool& pool = *new Pool;
  const std::lock_guard lock(pool.mutex);
  auto found = pool.texts.find(text);
  if (found == pool.texts.end()) found = pool.texts.emplace(text).first;
  m_text = &*found;
}

}  // namespace podfit

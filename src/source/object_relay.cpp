#include "source/object_relay.hpp"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <system_error>
#include <vector>

#include "base/parallel.hpp"

namespace podfit {
namespace {

/// Large enough that handing one over costs little, and small enough to stay in the processor's cache.
constexpr std::size_t k_batch_bytes = std::size_t{128} << 10;
constexpr std::size_t k_most_batch_objects = 256;
constexpr std::size_t k_most_waiting_batches = 8;

using Batch = std::vector<std::unique_ptr<ParsedObject>>;

}  // namespace

class ObjectRelay::Worker {
 public:
  explicit Worker(const ObjectVisitor& visit)
      : m_done(std::async(std::launch::async, [this, &visit] { return run(visit); })) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { close(); }

  /// Takes `object`, and leaves a visited one or null in its place. False if the visitor has failed.
  bool exchange(std::unique_ptr<ParsedObject>& object) {
    m_filled_bytes += object->size();
    m_filling.push_back(std::move(object));
    const bool goes_on = (m_filled_bytes < k_batch_bytes && m_filling.size() < k_most_batch_objects) || send();
    object = nullptr;
    if (!m_spare.empty()) {
      object = std::move(m_spare.back());
      m_spare.pop_back();
    }
    return goes_on;
  }

  Result<> finish() {
    send();
    close();
    return m_done.get();
  }

 private:
  bool send() {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_waiting.size() < k_most_waiting_batches || m_is_closed; });
    m_waiting.push_back(std::exchange(m_filling, {}));
    m_filled_bytes = 0;
    std::ranges::move(std::exchange(m_visited, {}), std::back_inserter(m_spare));
    m_changed.notify_one();
    return !m_is_closed;
  }

  void close() {
    const std::lock_guard lock(m_mutex);
    m_is_closed = true;
    m_changed.notify_one();
  }

  /// Empty at the end.
  Batch receive(Batch visited) {
    // An object keeps the room that it once needed, so the rare large one is not used again.
    std::erase_if(visited, [](const auto& each) { return each->size() > k_batch_bytes / 4; });
    std::unique_lock lock(m_mutex);
    std::ranges::move(visited, std::back_inserter(m_visited));
    m_changed.wait(lock, [&] { return !m_waiting.empty() || m_is_closed; });
    if (m_waiting.empty()) return {};
    auto batch = std::move(m_waiting.front());
    m_waiting.pop_front();
    if (m_waiting.size() <= k_most_waiting_batches / 2) m_changed.notify_one();
    return batch;
  }

  Result<> run(const ObjectVisitor& visit) {
    // However it ends, the reader must not wait for room.
    const std::unique_ptr<Worker, decltype([](Worker* worker) { worker->close(); })> closer(this);
    for (auto batch = receive({}); !batch.empty(); batch = receive(std::move(batch))) {
      for (const auto& object : batch) {
        if (auto visited = visit(*object); !visited) return visited;
      }
    }
    return {};
  }

  // The reader's own.
  Batch m_filling;
  std::size_t m_filled_bytes = 0;
  Batch m_spare;

  std::mutex m_mutex;
  std::condition_variable m_changed;
  std::deque<Batch> m_waiting;
  Batch m_visited;
  bool m_is_closed = false;

  std::future<Result<>> m_done;  ///< Last, so that the thread starts after the rest is made, and ends before it goes.
};

ObjectRelay::ObjectRelay(std::string file_name, const ObjectVisitor& visit)
    : m_file_name(std::move(file_name)), m_visit(visit), m_object(ParsedObject::create(m_file_name)) {}

ObjectRelay::~ObjectRelay() = default;

Result<> ObjectRelay::pass() {
  m_passed_bytes += m_object->size();
  if (m_wants_worker && threads_for(m_passed_bytes, 4 * k_batch_bytes) > 1) {
    m_wants_worker = false;
    try {
      m_worker = std::make_unique<Worker>(m_visit);
    } catch (const std::system_error&) {
      // With no thread to be had, this one does it all.
      m_worker = nullptr;
    }
  }
  if (!m_worker) return m_visit(*m_object);
  const bool goes_on = m_worker->exchange(m_object);
  if (!m_object) m_object = ParsedObject::create(m_file_name);
  return goes_on ? Result<>() : finish();
}

Result<> ObjectRelay::finish() { return m_worker ? std::exchange(m_worker, nullptr)->finish() : Result<>(); }

}  // namespace podfit

#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace podfit {
namespace {

std::optional<std::size_t> g_thread_count;

/// An outage's threads each hold a copy of the cluster, and a container's quota is often far below its node's cores.
std::size_t usable_cores() {
  constexpr int k_most_threads = 4;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min(CPU_COUNT(&cores), k_most_threads) : 1;
}

}  // namespace

void set_thread_count(std::optional<std::size_t> count) { g_thread_count = count; }

std::size_t threads_for(std::size_t pieces, std::size_t least) {
  static const auto k_cores = usable_cores();
  return std::max<std::size_t>(g_thread_count ? std::min(*g_thread_count, pieces) : std::min(k_cores, pieces / least),
                               1);
}

void share_out(std::size_t count, std::size_t threads, const std::function<void(std::size_t, const NextIndex&)>& work) {
  std::atomic<std::size_t> handed_out = 0;
  const NextIndex next = [&] {
    const auto index = handed_out++;
    return index < count ? std::optional(index) : std::nullopt;
  };
  const auto run = [&](std::size_t worker) {
    try {
      work(worker, next);
    } catch (...) {
      handed_out = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  // If the system has no thread to give, the work is deferred, and finds nothing left to do.
  for (std::size_t worker = 1; worker < threads; ++worker)
    others.push_back(std::async(std::launch::async | std::launch::deferred, run, worker));
  run(0);
  for (auto& each : others) each.get();
}

void for_each_index(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work) {
  share_out(count, threads, [&](std::size_t /*worker*/, const NextIndex& next) {
    while (const auto index = next()) work(*index);
  });
}

}  // namespace podfit

#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace podfit {

/// With a number, that many threads are used however small the work. Call it before any is started.
void set_thread_count(std::optional<std::size_t> count);

/// How many threads to give to `pieces` of work, when a thread pays only for at least `least` of them. At least 1.
std::size_t threads_for(std::size_t pieces, std::size_t least);

/// Hands out each index below `count` once, and then nothing.
using NextIndex = std::function<std::optional<std::size_t>()>;

/// Calls `work` on each of up to `threads` threads, and waits for all. Worker 0 is the caller's own thread.
/// An exception ends the handing out, and is thrown again here.
void share_out(std::size_t count, std::size_t threads,
               const std::function<void(std::size_t worker, const NextIndex&)>& work);

/// `share_out`, for work that needs nothing of its own.
void for_each_index(std::size_t count, std::size_t threads, const std::function<void(std::size_t index)>& work);

}  // namespace podfit

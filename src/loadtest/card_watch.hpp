#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "loadtest/sampler.hpp"
#include "usage/load_test.hpp"

namespace podfit::loadtest {

/// Reads the cards on a thread of its own, and keeps a summary of each period.
class CardWatch {
 public:
  /// `idle` is a reading from before any load.
  CardWatch(Sampler& sampler, std::vector<CardReading> idle);

  /// Readings in its first `blind_seconds` count only if there is no later one.
  void begin_period(double blind_seconds);
  /// It belongs to the steps from `first_step` up to `end_step`. It waits for one more reading, which shows what the
  /// load took at its very end, if the server keeps that.
  void end_period(std::size_t first_step, std::size_t end_step);
  /// Puts in the figures of the card that the load is on, and returns what the user should be told of that choice.
  std::vector<std::string> fill(usage::LoadTest& test);

 private:
  struct Mean {
    double sum = 0;
    double count = 0;

    std::optional<double> value() const { return count > 0 ? std::optional(sum / count) : std::nullopt; }
  };
  struct Use {
    std::optional<std::int64_t> peak;
    Mean utilization;
    Mean throttled;
    int readings = 0;
    bool has_gap = false;

    void add(const CardReading& reading);
  };
  struct Period {
    double start = 0;
    double blind_until = 0;
    std::optional<double> end = {};
    std::map<std::string, Use> early = {};
    std::map<std::string, Use> cards = {};
    std::map<std::string, std::optional<std::int64_t>> left = {};  ///< In use just after its end.
    std::size_t first_step = 0;
    std::size_t end_step = 0;
    bool is_stale = false;
    bool has_gap = false;
    bool is_closed = false;

    void add(double asked, const Result<std::vector<CardReading>>& readings);
  };

  void watch(const std::stop_token& stop);
  /// How far its memory rose, and how busy it got.
  std::pair<std::int64_t, double> movement_of(const CardReading& idle) const;

  Sampler& m_sampler;
  std::string m_name = m_sampler.name();
  double m_staleness = m_sampler.staleness();
  std::vector<CardReading> m_idle;
  std::mutex m_mutex;
  std::condition_variable_any m_wake;
  std::optional<Period> m_period;
  std::vector<Period> m_periods;
  std::string m_failure;
  std::jthread m_thread;  ///< Last, so that it ends first.
};

}  // namespace podfit::loadtest

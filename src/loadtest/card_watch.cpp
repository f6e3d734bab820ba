#include "loadtest/card_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "loadtest/interruption.hpp"

namespace podfit::loadtest {
namespace {

/// Less than this is a driver's own bookkeeping.
constexpr std::int64_t k_least_movement = 8 * k_mebibyte;
/// A single one may be from before the load took hold.
constexpr int k_least_readings = 2;

}  // namespace

CardWatch::CardWatch(Sampler& sampler, std::vector<CardReading> idle)
    : m_sampler(sampler), m_idle(std::move(idle)), m_thread([this](const std::stop_token& stop) { watch(stop); }) {}

void CardWatch::Use::add(const CardReading& reading) {
  peak = std::max(peak, reading.used);
  ++readings;
  has_gap = has_gap || !reading.used;
  if (reading.utilization)
    utilization = {utilization.sum + std::clamp(*reading.utilization, 0.0, 1.0), utilization.count + 1};
  if (reading.is_throttled) throttled = {throttled.sum + (*reading.is_throttled ? 1 : 0), throttled.count + 1};
}

void CardWatch::Period::add(double asked, const Result<std::vector<CardReading>>& readings) {
  is_closed = end && asked >= *end;
  if (!is_closed && !readings) has_gap = true;
  if (!readings) return;
  for (const auto& card : *readings) {
    if (is_closed)
      left[card.id] = card.used;
    else
      (asked < blind_until ? early : cards)[card.id].add(card);
  }
}

void CardWatch::watch(const std::stop_token& stop) {
  const std::chrono::duration<double> interval(std::max(m_sampler.interval(), 0.01));
  while (!stop.stop_requested()) {
    const auto asked = steady_seconds();
    const auto readings = m_sampler.read();
    std::unique_lock lock(m_mutex);
    if (!readings && !Interruption::has_come()) m_failure = readings.error().message;
    if (m_period && asked >= m_period->start) m_period->add(asked, readings);
    m_wake.notify_all();
    m_wake.wait_for(lock, stop, interval, [&] { return m_period && m_period->end && !m_period->is_closed; });
  }
}

void CardWatch::begin_period(double blind_seconds) {
  const std::lock_guard lock(m_mutex);
  m_period = {steady_seconds(), steady_seconds() + blind_seconds};
}

void CardWatch::end_period(std::size_t first_step, std::size_t end_step) {
  std::unique_lock lock(m_mutex);
  if (!m_period) return;
  const auto end = m_period->end.emplace(steady_seconds());
  m_wake.notify_all();
  m_wake.wait(lock, [&] { return m_period->is_closed; });
  auto& period = m_periods.emplace_back(std::move(*m_period));
  m_period.reset();
  period.first_step = first_step;
  period.end_step = end_step;
  period.is_stale = period.has_gap || period.cards.empty() || end - period.start < m_staleness;
  if (period.cards.empty()) std::swap(period.cards, period.early);
  for (const auto& [id, used] : period.left) period.cards[id].peak = std::max(period.cards[id].peak, used);
}

std::pair<std::int64_t, double> CardWatch::movement_of(const CardReading& idle) const {
  std::pair<std::int64_t, double> most;
  for (const auto& period : m_periods) {
    const auto use = period.cards.find(idle.id);
    if (use == period.cards.end()) continue;
    const auto rise = use->second.peak.value_or(0) - idle.used.value_or(0);
    if (rise >= k_least_movement) most.first = std::max(most.first, rise);
    most.second = std::max(most.second, use->second.utilization.value().value_or(0) - idle.utilization.value_or(0));
  }
  return most;
}

std::vector<std::string> CardWatch::fill(usage::LoadTest& test) {
  const std::lock_guard lock(m_mutex);
  std::vector<std::string> remarks;
  if (!m_failure.empty()) remarks.push_back("a reading of the GPU failed: " + m_failure);
  const auto movement = [&](const CardReading& card) { return movement_of(card); };
  const auto& card = *std::ranges::max_element(m_idle, {}, movement);
  // A server that takes its memory at its start shows only by the work that it does.
  if (const auto [rise, busier] = movement(card); m_idle.size() > 1 && rise == 0 && busier < 0.05) {
    remarks.push_back(fmt::format("none of the {} cards followed the load; name one with --card", m_idle.size()));
    return remarks;
  }
  const auto moved = std::ranges::count_if(m_idle, [&](const CardReading& each) { return movement(each).first > 0; });
  if (moved > 1)
    remarks.push_back(fmt::format("memory rose on {} cards, and most on this one; --card names another", moved));
  test.memory_source = m_name;
  test.card = card.id;
  test.product = card.product;
  test.card_memory = card.total > 0 ? card.total : std::nullopt;
  test.idle_memory = card.used;
  for (auto& period : m_periods) {
    const auto& use = period.cards[card.id];
    for (auto index = period.first_step; index < period.end_step; ++index) {
      auto& step = test.steps[index];
      step.peak_memory = use.peak;
      step.utilization = use.utilization.value();
      step.share_throttled = use.throttled.value();
      step.is_memory_stale = use.peak && (period.is_stale || use.has_gap || use.readings < k_least_readings);
    }
  }
  return remarks;
}

}  // namespace podfit::loadtest

#include "usage/tenancy.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <tuple>
#include <vector>

#include "usage/merging.hpp"
#include "usage/statistics.hpp"

namespace podfit::usage {
namespace {

/// For so long, Prometheus repeats the last sample of a series that has ended.
constexpr double k_lookback_seconds = 300;

/// `later` starts no sooner than `earlier`. At a handover both may be in one window, or within the lookback.
Tenancy judge_pair(const Series& earlier, const Series& later) {
  const auto first = later.front().time;
  const auto last = std::min(earlier.back().time, later.back().time);
  if (last < first) return Tenancy::OneAtATime;
  const auto left = samples_between(earlier, first, last);
  const auto right = samples_between(later, first, last);
  const auto together =
      std::ranges::count_if(right, [&](const Sample& each) { return value_at(earlier, each.time).has_value(); });
  const bool is_in_step = together == std::ssize(left) && together == std::ssize(right);
  if (!is_in_step) return together * 2 > std::ssize(right) && together > 2 ? Tenancy::Shared : Tenancy::Alternating;
  if (together > 1 && last - first > k_lookback_seconds) return Tenancy::Shared;
  const bool starts_sooner = earlier.front().time < first;
  const bool ends_later = later.back().time > last;
  if (earlier.back().time > last) return together > 1 ? Tenancy::Shared : Tenancy::Alternating;
  if (starts_sooner && ends_later) return Tenancy::OneAtATime;
  // One of them has no sample without the other, so only different values speak against a repeated one.
  const bool is_repeated = std::ranges::equal(left, right, {}, &Sample::value, &Sample::value);
  if (is_repeated) return Tenancy::Shared;
  return starts_sooner || ends_later ? Tenancy::OneAtATime : Tenancy::Alternating;
}

/// Real sums stand beside the card's total, differ from each other, and do not add up to a multiple of it.
bool has_own_values(const TenantSeries& card) {
  if (!card.has_pod_uids && !card.has_slots) return false;
  struct Moment {
    int tenants = 0;
    double least = std::numeric_limits<double>::max();
    double most = 0;
  };
  std::map<double, Moment> moments;
  for (const auto& [pod, series] : card.by_pod) {
    for (const auto& [time, value] : series) {
      auto& moment = moments[time];
      moment = {moment.tenants + 1, std::min(moment.least, value), std::max(moment.most, value)};
    }
  }
  std::size_t beside_total = 0;
  std::size_t repeated = 0;
  std::size_t distinct = 0;
  for (const auto& [time, moment] : moments) {
    const auto total = value_at(card.unlabelled, time);
    if (total && (card.has_pod_uids || moment.most < *total)) ++beside_total;
    if (moment.tenants == 1 || moment.most == 0) continue;
    if (moment.least != moment.most)
      ++distinct;
    else if (!total || *total == moment.most)
      ++repeated;
  }
  if (repeated > distinct && repeated * 10 > moments.size()) return false;
  return beside_total * 10 >= moments.size() * 9 ||
         (card.has_slots && card.has_pod_uids && distinct * 2 > moments.size());
}

}  // namespace

Tenancy judge_tenancy(const TenantSeries& card) {
  if (card.by_pod.empty()) return Tenancy::OneAtATime;
  if (has_own_values(card)) return Tenancy::PerPod;
  std::vector<const Series*> tenants;
  tenants.reserve(card.by_pod.size());
  for (const auto& [pod, series] : card.by_pod) tenants.push_back(&series);
  std::ranges::sort(tenants, {},
                    [](const Series* series) { return std::tuple(series->front().time, series->back().time); });
  auto tenancy = card.has_slots ? Tenancy::Shared : Tenancy::OneAtATime;
  for (auto earlier = tenants.begin(); earlier != tenants.end() && tenancy != Tenancy::Shared; ++earlier)
    for (auto later = earlier + 1; later != tenants.end() && (*later)->front().time <= (*earlier)->back().time; ++later)
      tenancy = std::max(tenancy, judge_pair(**earlier, **later));
  return tenancy;
}

void drop_blind_zeros(TenantSeries& card) {
  // About the least that a process with a CUDA context takes.
  constexpr double k_idle_bytes = 256 << 20;
  Series seen;
  for (const auto& [pod, series] : card.by_pod) merge_sum(seen, series);
  for (auto& [pod, series] : card.by_pod) {
    std::erase_if(series, [&](const Sample& sample) {
      if (sample.value > 0) return false;
      const auto total = value_at(card.unlabelled, sample.time);
      return !total || *total - value_at(seen, sample.time).value_or(0) > k_idle_bytes;
    });
  }
}

}  // namespace podfit::usage

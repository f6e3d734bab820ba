#include "usage/merging.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace podfit::usage {
namespace {

bool is_earlier_sample(const Sample& left, const Sample& right) { return left.time < right.time; }

/// Makes one sample of each run that has the same time.
template <class Combine>
void fold_equal_times(Series& samples, Combine combine) {
  std::size_t kept = 0;
  for (const auto sample : samples) {
    if (kept > 0 && samples[kept - 1].time == sample.time)
      samples[kept - 1].value = combine(samples[kept - 1].value, sample.value);
    else
      samples[kept++] = sample;
  }
  samples.resize(kept);
}

double larger_value(double left, double right) { return std::max(left, right); }

void interleave(Series& into, const Series& other) {
  const auto middle = into.insert(into.end(), other.begin(), other.end());
  std::inplace_merge(into.begin(), middle, into.end(), is_earlier_sample);
}

void merge_pod(PodUse& into, PodUse other) {
  for (const auto series : {&PodUse::gpu_memory, &PodUse::restarts, &PodUse::cache, &PodUse::queue})
    merge_larger(into.*series, std::move(other.*series));
  for (const auto& [card, period] : other.times) note_stay(into, card, period);
  into.cards.merge(other.cards);
  into.is_process = into.is_process || other.is_process;
  if (into.node.empty()) into.node = other.node;
  for (const auto& [name, use] : other.containers) {
    auto& known = into.containers[name];
    known = {std::max(known.peak_memory, use.peak_memory), std::max(known.peak_cpu, use.peak_cpu),
             std::max(known.throttled_share, use.throttled_share), std::max(known.oom_kills, use.oom_kills)};
  }
}

void merge_card(CardUse& into, CardUse other) {
  for (const auto series : {&CardUse::memory, &CardUse::compute, &CardUse::bandwidth})
    merge_larger(into.*series, std::move(other.*series));
  if (into.node.empty()) into.node = other.node;
  if (into.product.empty()) into.product = other.product;
  if (!into.index) into.index = other.index;
  if (!into.total) into.total = other.total;
  into.is_exclusive = into.is_exclusive || other.is_exclusive;
}

}  // namespace

void note_stay(PodUse& pod, const std::string& card, Period period) {
  pod.cards.insert(card);
  auto& known = pod.times.try_emplace(card, period).first->second;
  known = {std::min(known.first, period.first), std::max(known.last, period.last)};
}

void put_in_order(Series& samples) {
  if (!std::is_sorted(samples.begin(), samples.end(), is_earlier_sample))
    std::sort(samples.begin(), samples.end(), is_earlier_sample);
  fold_equal_times(samples, larger_value);
}

void merge_larger(Series& into, Series other) {
  if (into.empty()) {
    into = std::move(other);
    return;
  }
  interleave(into, other);
  fold_equal_times(into, larger_value);
}

void merge_sum(Series& into, const Series& other) {
  interleave(into, other);
  fold_equal_times(into, std::plus<>());
}

std::optional<double> value_at(const Series& series, double time) {
  const auto found = std::lower_bound(series.begin(), series.end(), Sample{time, 0}, is_earlier_sample);
  return found != series.end() && found->time == time ? std::optional(found->value) : std::nullopt;
}

void merge_observations(Observations& into, Observations other) {
  for (auto& [name, use] : other.pods) merge_pod(into.pods[name], std::move(use));

  std::map<std::string, std::size_t> places;
  for (std::size_t place = 0; place < into.cards.size(); ++place) places.emplace(into.cards[place].id, place);
  for (auto& card : other.cards) {
    if (const auto [known, is_new] = places.emplace(card.id, into.cards.size()); is_new)
      into.cards.push_back(std::move(card));
    else
      merge_card(into.cards[known->second], std::move(card));
  }
  std::ranges::sort(into.cards, {}, [](const CardUse& card) { return std::tie(card.node, card.index, card.id); });

  for (auto& test : other.load_tests) into.load_tests.push_back(std::move(test));
  for (auto& gap : other.gaps)
    if (std::ranges::count(into.gaps, gap.what, &Gap::what) == 0) into.gaps.push_back(std::move(gap));
  for (auto& warning : other.warnings)
    if (std::ranges::count(into.warnings, warning) == 0) into.warnings.push_back(std::move(warning));
}

void for_each_series(Observations& observations, const std::function<void(Series&)>& visit) {
  for (auto& [name, pod] : observations.pods)
    for (auto* series : {&pod.gpu_memory, &pod.restarts, &pod.cache, &pod.queue}) visit(*series);
  for (auto& card : observations.cards)
    for (auto* series : {&card.memory, &card.compute, &card.bandwidth}) visit(*series);
}

}  // namespace podfit::usage

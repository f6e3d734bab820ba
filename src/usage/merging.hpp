#pragma once

#include <optional>

#include "usage/observations.hpp"

namespace podfit::usage {

/// Puts samples in order of time, and keeps the largest of those that have the same.
void put_in_order(Series& samples);
/// Where both have a sample, `into` keeps the larger.
void merge_larger(Series& into, Series other);
/// Where both have a sample, `into` holds their sum.
void merge_sum(Series& into, const Series& other);
std::optional<double> value_at(const Series& series, double time);

/// A pod or card that both know has the samples of both. Gaps and warnings are said once.
void merge_observations(Observations& into, Observations other);

/// Visits each series of each pod and card.
void for_each_series(Observations& observations, const std::function<void(Series&)>& visit);

/// Records that the pod was on the card then.
void note_stay(PodUse& pod, const std::string& card, Period period);

}  // namespace podfit::usage

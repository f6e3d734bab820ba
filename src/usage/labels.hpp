#pragma once

#include <set>
#include <string>
#include <string_view>

#include "usage/labelled_series.hpp"
#include "usage/metrics.hpp"

namespace podfit::usage {

/// Which labels name the workload. Where the scrape sets `pod` to the exporter's own name, the workload's is in
/// `exported_pod`, and an idle card has none. So this is decided for all of an exporter's series at once.
class WorkloadLabels {
 public:
  explicit WorkloadLabels(const Dataset& dataset);

  /// The name is empty if the series is of no pod.
  PodName pod(const LabelledSeries& series, Exporter exporter) const;

 private:
  std::set<Exporter> m_renamed;  ///< Those whose `pod` is not the workload.
};

/// Tells apart the series of one pod whose values add up: those of its containers, models and engines.
std::string part_of(const LabelledSeries& series);

std::string node_of(const LabelledSeries& series);

/// The card or MIG instance, with no samples.
CardUse card_of(const LabelledSeries& series);

}  // namespace podfit::usage

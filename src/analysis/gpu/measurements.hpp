#pragma once

#include "analysis/check.hpp"
#include "analysis/gpu/ledger.hpp"
#include "analysis/gpu/tested_use.hpp"
#include "usage/families.hpp"
#include "usage/statistics.hpp"

/// What measured use says of the ledgers. All memory is in bytes, and of one card.
namespace podfit::gpu {

/// One that holds a GPU or waits for one, or that was measured.
struct MeasuredPod {
  usage::PodName name;
  std::optional<ObjectName> workload = {};  ///< If the snapshot shows it.
  bool is_live = false;
  std::optional<std::int64_t> declared = {};
  std::optional<usage::Summary> use = {};
  std::optional<std::int64_t> recommended = {};
  bool holds_card = false;
  std::vector<std::optional<double>> trend = {};  ///< See `Measurements::series_points`.
};

/// The measured pods of one template, of every revision, and its load tests.
struct MeasuredWorkload {
  usage::Family family;
  std::optional<Tenant> tenant = {};  ///< Its newest pod that asks for a GPU.
  std::optional<std::int64_t> card_memory = {};
  std::int64_t pods = 0;
  std::optional<usage::Summary> use = {};
  std::vector<std::optional<double>> trend = {};  ///< Its peaks over the whole window.
  std::string fullest_pod = {};
  double share_over_declared = 0;  ///< Of that pod's samples.
  std::optional<std::int64_t> recommended = {};
  std::int64_t peers = 0;
  std::vector<TestedUse> tests = {};
  bool is_sized_by_test = false;  ///< A load test asks for more than its pods' use does.

  /// It takes its memory at its start, so that its use shows no load. These do.
  bool preallocates = false;
  std::optional<double> cache_peak = {};
  std::optional<double> queue_peak = {};
  double share_starved = 0;  ///< Of the time, its cache is full and requests wait.

  /// The larger of its pods' and of the load tests that had it alone on the card.
  std::optional<double> peak() const;
  std::string name() const { return tenant ? tenant->workload.str() : family.str(); }
  bool can_redeclare() const { return recommended && tenant && !tenant->resource.empty() && tenant->unit > 0; }
  std::optional<std::int64_t> declared() const { return tenant ? tenant->declared : std::nullopt; }
};

/// A card, or all the cards of a node where it is not known who is on which.
struct MeasuredCard {
  struct Neighbour {
    usage::PodName name;
    std::optional<double> peak;
    bool is_new = false;  ///< The change makes it, and its peak is its workload's.
    std::optional<ObjectName> workload = {};
  };

  std::string node;
  std::string id;  ///< Empty for all of a node's.
  std::int64_t cards = 1;
  std::optional<double> total = {};
  std::optional<usage::Summary> memory = {};
  std::optional<double> share_over_headroom = {};
  std::optional<double> share_compute_saturated = {};
  std::optional<double> share_bandwidth_saturated = {};
  std::vector<Neighbour> company = {};  ///< Those that were on it at one time, and whose peaks add up to the most.
  std::int64_t most_tenants = 0;
  std::string uuid = {};                     ///< If a source or the scheme gives one. A MIG instance has its card's.
  std::vector<usage::PodName> perhaps = {};  ///< The node's tenants that nothing puts on a card.

  /// For all of a node's: whether the peaks fit the cards, and the most of them on one card in the assignment that
  /// shows it.
  std::optional<Holds> peaks_fit = {};
  std::int64_t fullest = 0;
  std::int64_t largest = 0;  ///< Of the cards.

  std::vector<std::optional<double>> trend = {};  ///< See `Measurements::series_points`.

  double peaks_together() const;
  /// `card 0 of gpu-1`.
  std::string name() const;
};

/// What became of pods while their card had this many tenants.
struct Density {
  std::int64_t tenants = 0;
  std::int64_t pods = 0;
  std::int64_t restarts = 0;
  double pod_days = 0;  ///< 0 if the restarts are the snapshot's counts.
};

struct Measurements {
  std::vector<MeasuredPod> pods;  ///< By name.
  std::vector<MeasuredWorkload> workloads;
  std::vector<MeasuredCard> cards;
  std::vector<Density> densities;
  std::vector<TestedUse> tests;  ///< Those of no known workload too.
  std::vector<usage::Gap> gaps;
  std::vector<std::string> warnings;
  double headroom_percent = 0;
  bool has_source = false;
  std::optional<std::pair<double, double>> window;  ///< The first and the last sample of any GPU's memory.
  /// Each measured pod and card keeps its peak in so many parts of the window. 0 unless a report draws them.
  std::size_t series_points = 0;

  /// Empty if series are not kept, or this one has no sample.
  std::vector<std::optional<double>> trend_of(const usage::Series& series) const;

  /// Keeps the cards of these nodes, and the workloads of the namespace, if one is named, and with `by_node` of them.
  void narrow(std::span<const NodeLedger> nodes, bool by_node, std::string_view namespace_name);
};

/// With no observations, it lists the pods and their declarations.
Measurements measure(const Cluster& cluster, std::span<const NodeLedger> ledgers,
                     const usage::Observations* observations, double headroom_percent, bool keeps_series);

/// Adds `cards` and `densities` to measurements that have the rest.
void measure_cards(const Cluster& cluster, std::span<const NodeLedger> ledgers, const usage::Observations& observations,
                   Measurements& measurements);

/// Which pods the ledgers show to be alone on their cards. It keeps no reference to them.
usage::Occupancy occupancy_of(std::span<const NodeLedger> ledgers);

}  // namespace podfit::gpu

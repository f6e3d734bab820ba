#include "usage/recommendation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace podfit::usage {
namespace {

/// Over the peak of a pod that stands alone. With more peers the margin shrinks towards the second.
constexpr double k_lone_margin = 0.30;
constexpr double k_least_margin = 0.07;

/// Peers rest within this factor of each other, and are all flat or all not.
constexpr double k_alike = 1.15;
constexpr double k_flat_burst = 1.05;
constexpr std::size_t k_fewest_peers = 5;
/// On each side, which keeps the work linear.
constexpr std::ptrdiff_t k_most_peers = 150;

/// A pod is taken to burst as far as all but a tenth of its peers have, but to no more than twice its own peak.
constexpr double k_burst_quantile = 0.9;
constexpr double k_most_borrowed = 2;

double burst_of(const Summary& use) { return use.peak / use.median; }

}  // namespace

std::vector<Recommendation> recommend(std::span<const Witness> witnesses) {
  std::vector<Recommendation> found;
  for (const auto& each : witnesses) found.push_back({each.use.peak * (1 + k_lone_margin), 1});

  std::vector<std::size_t> order(witnesses.size());
  std::iota(order.begin(), order.end(), 0);
  const auto level = [&](std::size_t index) { return witnesses[index].use.median; };
  std::erase_if(order, [&](std::size_t index) { return level(index) <= 0; });
  std::ranges::stable_sort(order, {}, level);

  for (auto at = order.begin(); at != order.end(); ++at) {
    const auto& [use, workload] = witnesses[*at];
    std::vector<double> alike;
    std::vector<double> siblings;
    const std::span near(at - std::min(at - order.begin(), k_most_peers),
                         at + std::min(order.end() - at, k_most_peers));
    for (const auto index : near) {
      const auto& other = witnesses[index];
      if (other.use.median > use.median * k_alike || other.use.median * k_alike < use.median ||
          (burst_of(other.use) < k_flat_burst) != (burst_of(use) < k_flat_burst))
        continue;
      alike.push_back(burst_of(other.use));
      if (other.workload == workload) siblings.push_back(alike.back());
    }
    auto& bursts = siblings.size() >= k_fewest_peers ? siblings : alike;
    if (bursts.size() < k_fewest_peers) continue;
    const auto expected =
        std::clamp(use.median * quantile(bursts, k_burst_quantile), use.peak, use.peak * k_most_borrowed);
    const auto margin = k_least_margin + ((k_lone_margin - k_least_margin) / std::sqrt(bursts.size()));
    found[*at] = {expected * (1 + margin), std::ssize(bursts)};
  }
  return found;
}

}  // namespace podfit::usage

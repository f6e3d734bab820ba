#include <algorithm>
#include <cmath>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

/// One resource as scoring sees it on each node, with the pod added.
struct Column {
  Symbol resource;
  const std::int64_t* allocatable;
  const std::int64_t* held;
  std::int64_t request;
  std::int64_t weight;

  std::int64_t requested(NodeId node) const { return std::min(held[node] + request, allocatable[node]); }
};

/// A score that depends on one node alone, so that it lasts until a pod moves there.
template <class Formula>
class LocalScorer final : public Scorer {
 public:
  LocalScorer(const Cluster& cluster, std::shared_ptr<NodeAnswers> answers, Formula formula)
      : m_cluster(cluster), m_answers(std::move(answers)), m_formula(std::move(formula)) {}

  void add_to(Ranking& ranking, Points weight) override {
    auto& points = m_answers->points;
    m_answers->refresh(m_cluster.changed_nodes(), m_cluster.nodes().size(), ranking.nodes(),
                       [&](NodeId node) { points[node] = points_of(m_formula(node), weight); });
    ranking.add(points);
  }

 private:
  const Cluster& m_cluster;
  std::shared_ptr<NodeAnswers> m_answers;
  Formula m_formula;
};

/// `resources` is the profile's list for this plugin, and so stands for both.
template <class Formula>
std::unique_ptr<Scorer> local_scorer(const Context& context, const std::vector<Weighted>& resources,
                                     const std::vector<Column>& columns, Formula formula) {
  Memo::Key key = {std::hash<const void*>{}(&resources)};
  for (const auto& column : columns)
    key.insert(key.end(), {column.resource.hash(), static_cast<std::uint64_t>(column.request)});
  return std::make_unique<LocalScorer<Formula>>(context.cluster, context.memo.answers(std::move(key)),
                                                std::move(formula));
}

std::vector<Column> columns_of(const Context& context, const std::vector<Weighted>& resources, bool with_stand_ins) {
  std::vector<Column> columns;
  for (const auto& [name, weight] : resources) {
    const auto request = amount_of(with_stand_ins ? context.spec.scored_as_incoming : context.spec.amounts, name);
    const bool always_counts = name == "cpu" || name == "memory" || name == "ephemeral-storage";
    if (name == "pods" || (request == 0 && !always_counts)) continue;
    const auto& held = with_stand_ins ? context.cluster.scored(name) : context.cluster.requested(name);
    columns.push_back({name, context.nodes().allocatable(name).data(), held.data(), request, weight});
  }
  return columns;
}

std::int64_t along_shape(const Profile& profile, std::int64_t utilization) {
  const auto& shape = profile.ratio_shape;
  const auto right = std::ranges::find_if(shape, [&](const auto& point) { return utilization <= point.first; });
  if (right == shape.end()) return shape.back().second;
  if (right == shape.begin()) return right->second;
  const auto left = right - 1;
  return left->second + (right->second - left->second) * (utilization - left->first) / (right->first - left->first);
}

std::int64_t allocation_score(const Profile& profile, const std::vector<Column>& columns, NodeId node) {
  const bool by_shape = profile.strategy == Profile::Strategy::RequestedToCapacityRatio;
  const bool by_free = profile.strategy == Profile::Strategy::LeastAllocated;
  std::int64_t sum = 0;
  std::int64_t weights = 0;
  for (const auto& column : columns) {
    const auto size = column.allocatable[node];
    if (size == 0) continue;
    auto score = (by_free ? size - column.requested(node) : column.requested(node)) * k_max_score / size;
    if (by_shape) score = along_shape(profile, score);
    if (by_shape && score == 0) continue;
    sum += score * column.weight;
    weights += column.weight;
  }
  if (weights == 0) return 0;
  return by_shape ? (2 * sum + weights) / (2 * weights) : sum / weights;
}

/// In floating point and in upstream's order of operations, since its rounding is part of the score.
std::int64_t balance_score(const std::vector<Column>& columns, NodeId node, std::vector<double>& fractions) {
  fractions.clear();
  double total = 0;
  for (const auto& column : columns) {
    if (column.allocatable[node] == 0) continue;
    total += fractions.emplace_back(static_cast<double>(column.requested(node)) /
                                    static_cast<double>(column.allocatable[node]));
  }
  double deviation = 0;
  if (fractions.size() == 2) {
    deviation = std::abs((fractions[0] - fractions[1]) / 2);
  } else if (fractions.size() > 2) {
    const auto count = static_cast<double>(fractions.size());
    const auto mean = total / count;
    for (const auto fraction : fractions) deviation += (fraction - mean) * (fraction - mean);
    deviation = std::sqrt(deviation / count);
  }
  return static_cast<std::int64_t>((1 - deviation) * k_max_score);
}

}  // namespace

std::unique_ptr<Scorer> node_resources_fit_scorer(const Context& context) {
  const auto& profile = context.profile;
  const auto columns = columns_of(context, profile.scored_resources, true);
  return local_scorer(context, profile.scored_resources, columns,
                      [&profile, columns](NodeId node) { return allocation_score(profile, columns, node); });
}

std::unique_ptr<Scorer> balanced_allocation_scorer(const Context& context) {
  const auto columns = columns_of(context, context.profile.balanced_resources, false);
  if (std::ranges::all_of(columns, [](const Column& column) { return column.request == 0; })) return nullptr;
  return local_scorer(context, context.profile.balanced_resources, columns,
                      [columns, scratch = std::vector<double>()](NodeId node) mutable {
                        return balance_score(columns, node, scratch);
                      });
}

}  // namespace podfit::scheduler

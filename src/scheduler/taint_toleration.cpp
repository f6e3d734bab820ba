#include <algorithm>

#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

class TaintFilter final : public FixedFilter {
 public:
  explicit TaintFilter(const Context& context)
      : FixedFilter(context.nodes().tolerated_by(context.spec.tolerations), "node(s) had untolerated taint(s)"),
        m_context(context) {}

  std::uint64_t signature(NodeId node) const override { return m_context.nodes().taint_groups().group_of[node]; }

  double distance(NodeId /*node*/) const override { return 0.5; }

  std::vector<Cause> explain(NodeId node) const override {
    const auto& tolerations = m_context.spec.tolerations;
    std::vector<Cause> causes;
    for (const auto& taint : m_context.nodes()[node].taints) {
      if (taint.effect == TaintEffect::PreferNoSchedule || tolerates(tolerations, taint)) continue;
      auto detail = "taint " + taint.str() + " is not tolerated";
      if (const auto close = std::ranges::find(tolerations, taint.key, &Toleration::key); close != tolerations.end()) {
        const bool value_matches = close->any_value || close->value == taint.value;
        detail += value_matches ? " (the pod's toleration has another effect)"
                                : " (the pod's toleration has the value \"" + close->value.str() + "\")";
      }
      causes.push_back({.detail = detail, .kind = Cause::Kind::Taint, .taint = taint, .permanent = true});
    }
    return causes;
  }

 private:
  Context m_context;
};

class TaintScorer final : public Scorer {
 public:
  explicit TaintScorer(const Context& context) {
    const auto repels = [&](const Taint& taint) {
      return taint.effect == TaintEffect::PreferNoSchedule && !tolerates(context.spec.tolerations, taint);
    };
    const auto& groups = context.nodes().taint_groups();
    for (std::size_t group = 0; group < groups.taints.size(); ++group)
      m_groups.emplace_back(&groups.members[group], std::ranges::count_if(groups.taints[group], repels));
  }

  void add_to(Ranking& ranking, Points weight) override {
    std::int64_t most = 0;
    for (const auto& [nodes, count] : m_groups) {
      if (count > most && nodes->intersects(ranking.nodes())) most = count;
    }
    if (most == 0) return ranking.add_to_all(points_of(k_max_score, weight));
    for (const auto& [nodes, count] : m_groups)
      ranking.add(*nodes, points_of(k_max_score - k_max_score * count / most, weight));
  }

 private:
  std::vector<std::pair<const NodeSet*, std::int64_t>> m_groups;  ///< Each with how many of its taints repel the pod.
};

}  // namespace

std::unique_ptr<Filter> taint_toleration_filter(const Context& context) {
  return std::make_unique<TaintFilter>(context);
}

std::unique_ptr<Scorer> taint_toleration_scorer(const Context& context) {
  return std::make_unique<TaintScorer>(context);
}

}  // namespace podfit::scheduler

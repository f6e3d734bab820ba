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
  explicit TaintScorer(const Context& context) : m_groups(context.nodes().taint_groups()) {
    const auto repels = [&](const Taint& taint) {
      return taint.effect == TaintEffect::PreferNoSchedule && !tolerates(context.spec.tolerations, taint);
    };
    for (const auto& taints : m_groups.taints) m_counts.push_back(std::ranges::count_if(taints, repels));
    m_repelled = std::ranges::any_of(m_counts, [](std::int64_t count) { return count > 0; });
  }

  void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) override {
    if (!m_repelled) return static_cast<void>(std::ranges::fill(scores, k_max_score));
    for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] = m_counts[m_groups.group_of[nodes[i]]];
    scale_to_max(scores);
    for (auto& score : scores) score = k_max_score - score;
  }

 private:
  const TaintGroups& m_groups;
  std::vector<std::int64_t> m_counts;
  bool m_repelled = false;
};

}  // namespace

std::unique_ptr<Filter> taint_toleration_filter(const Context& context) {
  return std::make_unique<TaintFilter>(context);
}

std::unique_ptr<Scorer> taint_toleration_scorer(const Context& context) {
  return std::make_unique<TaintScorer>(context);
}

}  // namespace podfit::scheduler

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

/// What default constraints spread: the pods behind the same Services and under the same controller.
Selector default_selector(const Context& context) {
  const auto& shape = context.shape;
  const auto& objects = context.cluster.objects();
  Selector all;
  const auto add = [&](const Selector& part) {
    all.requirements.insert(all.requirements.end(), part.requirements.begin(), part.requirements.end());
  };
  for (const auto& service : objects.list("Service", shape.namespace_name.text())) {
    const auto selector = Selector::from_map(service["spec"]["selector"]);
    if (selector.matches(shape.labels)) add(selector);
  }
  const auto kind = shape.owner_kind.text();
  if (kind == "ReplicaSet" || kind == "StatefulSet" || kind == "ReplicationController") {
    const auto selector = objects.find(kind, shape.namespace_name.text(), shape.owner_name.text())["spec"]["selector"];
    add(kind == "ReplicationController" ? Selector::from_map(selector) : Selector::decode(selector));
  }
  return all;
}

std::vector<SpreadConstraint> constraints_of(const Context& context, bool required) {
  const bool defaulted = context.spec.spread.empty();
  auto constraints = defaulted ? context.profile.default_spread : context.spec.spread;
  std::erase_if(constraints, [&](const SpreadConstraint& each) { return each.required != required; });
  if (!defaulted || constraints.empty()) return constraints;
  const auto selector = default_selector(context);
  if (selector.matches_everything()) return {};
  for (auto& each : constraints) each.selector = selector;
  return constraints;
}

/// How many pods each constraint selects in each of its domains.
class SpreadCounts final : public Plugin {
 public:
  struct Tally {
    SpreadConstraint constraint;
    const Topology* topology;
    NodeSet included;  ///< The nodes whose pods count towards their domain.
    std::vector<std::int64_t> by_domain;
    std::vector<std::int64_t> by_node;
  };

  SpreadCounts(const Context& context, const std::vector<SpreadConstraint>& constraints, bool needs_all_labels)
      : labelled(context.nodes().present()), m_cluster(context.cluster), m_namespace(context.shape.namespace_name) {
    const auto& nodes = context.nodes();
    for (const auto& each : constraints) {
      if (needs_all_labels) labelled &= nodes.matching(Selector{{{each.topology_key, Requirement::Operator::Exists}}});
    }
    for (const auto& each : constraints) {
      const auto& topology = nodes.topology(each.topology_key);
      tallies.push_back({each, &topology, labelled, std::vector<std::int64_t>(topology.values.size()),
                         std::vector<std::int64_t>(nodes.size())});
      if (each.honors_affinity) tallies.back().included &= nodes_selected_by_pod(context);
      if (each.honors_taints) tallies.back().included &= nodes.tolerated_by(context.spec.tolerations);
    }
    for (const auto shape : m_cluster.shapes_in(m_namespace)) {
      const auto selects = [&](const Tally& tally) { return counts(tally, m_cluster.shape(shape)); };
      if (std::ranges::any_of(tallies, selects)) observe_bound_pods(*this, m_cluster, shape);
    }
  }

  void observe(const PodMove& move) override {
    if (move.terminating) return;
    for (auto& tally : tallies) {
      if (!counts(tally, m_cluster.shape_of(move.pod))) continue;
      tally.by_node[move.node] += move.delta;
      if (tally.included.contains(move.node)) tally.by_domain[tally.topology->domain_of[move.node]] += move.delta;
    }
  }

  std::vector<Tally> tallies;
  NodeSet labelled;

 private:
  /// An empty selector counts no pod at all.
  bool counts(const Tally& tally, const PodShape& shape) const {
    const auto& selector = tally.constraint.selector;
    return shape.namespace_name == m_namespace && !selector.requirements.empty() && selector.matches(shape.labels);
  }

  const Cluster& m_cluster;
  Symbol m_namespace;
};

using Tally = SpreadCounts::Tally;

class SpreadFilter final : public Filter {
 public:
  SpreadFilter(const Context& context, const std::vector<SpreadConstraint>& constraints)
      : m_counts(context, constraints, true) {
    for (const auto& tally : m_counts.tallies) {
      std::vector<char> seen(tally.by_domain.size());
      auto& bound = m_bounds.emplace_back(Bound{tally.constraint.selector.matches(context.shape.labels) ? 1 : 0, {}});
      tally.included.for_each([&](NodeId node) {
        const auto domain = tally.topology->domain_of[node];
        if (std::exchange(seen[domain], 1) == 0) bound.domains.push_back(domain);
      });
    }
  }

  void observe(const PodMove& move) override {
    for (std::size_t i = 0; i < m_bounds.size(); ++i) m_bounds[i].before = count_at(i, move.node);
    m_counts.observe(move);
    for (std::size_t i = 0; i < m_bounds.size(); ++i) {
      auto& bound = m_bounds[i];
      if (count_at(i, move.node) != bound.before && std::min(bound.before, count_at(i, move.node)) <= bound.lowest)
        bound.stale = true;
    }
  }

  Reasons check(NodeId node) const override {
    for (std::size_t i = 0; i < m_bounds.size(); ++i) {
      if (const auto reasons = check_one(i, node); reasons != 0) return reasons;
    }
    return 0;
  }

  std::string reason(int bit) const override {
    return std::string("node(s) didn't match pod topology spread constraints") +
           (bit == 0 ? "" : " (missing required label)");
  }

  bool preemption_may_cure(Reasons reasons) const override { return reasons == k_skewed; }

  std::uint64_t signature(NodeId node) const override {
    std::uint64_t signature = 0;
    for (std::size_t i = 0; i < m_bounds.size(); ++i) signature = signature * 3 + check_one(i, node);
    return signature;
  }

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    for (std::size_t i = 0; i < m_bounds.size(); ++i) {
      const auto reasons = check_one(i, node);
      if (reasons == 0) continue;
      const auto& constraint = m_counts.tallies[i].constraint;
      const auto key = constraint.topology_key.text();
      causes.push_back({.detail = reasons == k_unlabelled
                                      ? fmt::format("has no {} label to spread over", key)
                                      : fmt::format("spread over {}: skew would be {}, maxSkew is {} ({})", key,
                                                    skew(i, node), constraint.max_skew, describe_domains(i)),
                        .at = constraint.written,
                        .kind = Cause::Kind::Spread,
                        .permanent = reasons == k_unlabelled});
    }
    return causes;
  }

 private:
  static constexpr Reasons k_skewed = 1;
  static constexpr Reasons k_unlabelled = 2;

  struct Bound {
    std::int64_t itself;  ///< 1 if the constraint selects the pod that is being placed.
    std::vector<std::uint32_t> domains;
    std::int64_t before = 0;
    mutable std::int64_t lowest = 0;
    mutable bool stale = true;
  };

  std::int64_t count_at(std::size_t index, NodeId node) const {
    const auto& tally = m_counts.tallies[index];
    return tally.by_domain[tally.topology->domain_of[node]];
  }

  std::int64_t skew(std::size_t index, NodeId node) const {
    const auto& tally = m_counts.tallies[index];
    const auto& bound = m_bounds[index];
    if (std::exchange(bound.stale, false)) {
      bound.lowest = std::ssize(bound.domains) < tally.constraint.min_domains ? 0 : INT32_MAX;
      for (const auto domain : bound.domains) bound.lowest = std::min(bound.lowest, tally.by_domain[domain]);
    }
    return count_at(index, node) + bound.itself - bound.lowest;
  }

  Reasons check_one(std::size_t index, NodeId node) const {
    const auto& tally = m_counts.tallies[index];
    if (tally.topology->domain_of[node] == 0) return k_unlabelled;
    return skew(index, node) > tally.constraint.max_skew ? k_skewed : 0;
  }

  /// The emptiest first, since those are what hold the others back.
  std::string describe_domains(std::size_t index) const {
    const auto& tally = m_counts.tallies[index];
    auto domains = m_bounds[index].domains;
    std::ranges::sort(domains, {}, [&](std::uint32_t domain) {
      return std::pair(tally.by_domain[domain], tally.topology->values[domain]);
    });
    std::vector<std::string> parts;
    parts.reserve(domains.size());
    for (const auto domain : domains)
      parts.push_back(fmt::format("{} has {}", tally.topology->values[domain].text(), tally.by_domain[domain]));
    auto text = abridged(parts, 6);
    if (std::ssize(domains) < tally.constraint.min_domains)
      text += fmt::format("; minDomains is {}", tally.constraint.min_domains);
    return text;
  }

  SpreadCounts m_counts;
  std::vector<Bound> m_bounds;
};

class SpreadScorer final : public Scorer {
 public:
  SpreadScorer(const Context& context, const std::vector<SpreadConstraint>& constraints)
      : m_counts(context, constraints, !context.spec.spread.empty() || !context.profile.spread_is_system_default) {}

  void observe(const PodMove& move) override { m_counts.observe(move); }

  void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) override {
    m_sums.assign(nodes.size(), 0);
    for (const auto& tally : m_counts.tallies) add_crowding(tally, nodes);

    std::int64_t lowest = INT64_MAX;
    std::int64_t highest = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      scores[i] = k_ignored;
      if (!m_counts.labelled.contains(nodes[i])) continue;
      scores[i] = std::llround(m_sums[i]);
      lowest = std::min(lowest, scores[i]);
      highest = std::max(highest, scores[i]);
    }
    for (auto& score : scores) {
      if (score == k_ignored) {
        score = 0;
      } else {
        score = highest == 0 ? k_max_score : k_max_score * (highest + lowest - score) / highest;
      }
    }
  }

 private:
  static constexpr std::int64_t k_ignored = -1;

  /// A pod weighs more the more domains there are to choose from.
  void add_crowding(const Tally& tally, std::span<const NodeId> nodes) {
    const bool per_node = tally.constraint.topology_key == "kubernetes.io/hostname";
    const auto& domain_of = tally.topology->domain_of;
    m_seen.assign(tally.by_domain.size(), 0);
    int choices = 0;
    for (const auto node : nodes) {
      if (m_counts.labelled.contains(node) && (per_node || std::exchange(m_seen[domain_of[node]], 1) == 0)) ++choices;
    }
    const auto weight = std::log(choices + 2.0);
    const auto slack = static_cast<double>(tally.constraint.max_skew - 1);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const auto domain = domain_of[nodes[i]];
      if (domain != 0)
        m_sums[i] += static_cast<double>(per_node ? tally.by_node[nodes[i]] : tally.by_domain[domain]) * weight + slack;
    }
  }

  SpreadCounts m_counts;
  std::vector<double> m_sums;
  std::vector<char> m_seen;
};

}  // namespace

std::unique_ptr<Filter> pod_topology_spread_filter(const Context& context) {
  const auto constraints = constraints_of(context, true);
  return constraints.empty() ? nullptr : std::make_unique<SpreadFilter>(context, constraints);
}

std::unique_ptr<Scorer> pod_topology_spread_scorer(const Context& context) {
  const auto constraints = constraints_of(context, false);
  return constraints.empty() ? nullptr : std::make_unique<SpreadScorer>(context, constraints);
}

}  // namespace podfit::scheduler

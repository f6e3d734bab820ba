#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "scheduler/domain_counts.hpp"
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
  for (const auto& selector : context.cluster.service_selectors(shape.namespace_name)) {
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
  const auto& all = defaulted ? context.profile.default_spread : context.spec.spread;
  if (std::ranges::count(all, required, &SpreadConstraint::required) == 0) return {};
  const auto selector = defaulted ? default_selector(context) : Selector();
  if (defaulted && selector.matches_everything()) return {};
  std::vector<SpreadConstraint> constraints;
  for (const auto& each : all) {
    if (each.required != required) continue;
    constraints.push_back(each);
    if (defaulted) constraints.back().selector = selector;
  }
  return constraints;
}

/// How many pods each constraint selects in each of its domains.
class SpreadCounts final : public Plugin {
 public:
  struct Tally {
    SpreadConstraint constraint;
    NodeSet included;  ///< The nodes whose pods count towards their domain.
    DomainCounts by_domain;
    bool is_per_node;  ///< Scoring by hostname counts each node's own pods, whatever its label says.
    std::vector<std::int32_t> by_node = {};
    NodeSet used_nodes = {};
  };

  SpreadCounts(const Context& context, std::vector<SpreadConstraint> constraints, bool needs_all_labels)
      : labelled(context.nodes().present()), m_cluster(context.cluster), m_namespace(context.shape.namespace_name) {
    const auto& nodes = context.nodes();
    for (const auto& each : constraints) {
      if (needs_all_labels) labelled &= nodes.topology(each.topology_key).labelled;
    }
    std::vector<ShapeId> shapes;
    for (auto& each : constraints) {
      if (!each.selector.requirements.empty()) m_cluster.shape_index().add_selected(each.selector, m_namespace, shapes);
      const auto key = each.topology_key;
      const bool is_per_node = !each.required && key == "kubernetes.io/hostname";
      auto& tally =
          tallies.emplace_back(Tally{std::move(each), labelled, DomainCounts(nodes.topology(key)), is_per_node});
      if (is_per_node) {
        tally.by_node.resize(nodes.size());
        tally.used_nodes = NodeSet(nodes.size(), false);
      }
      if (tally.constraint.honors_affinity) tally.included &= nodes_selected_by_pod(context);
      if (tally.constraint.honors_taints) tally.included &= nodes.tolerated_by(context.spec.tolerations);
    }
    for (const auto shape : shapes) {
      const auto selects = [&](const Tally& tally) { return counts(tally, m_cluster.shape(shape)); };
      if (std::ranges::any_of(tallies, selects)) observe_bound_pods(*this, m_cluster, shape);
    }
  }

  void observe(const PodMove& move) override {
    if (move.terminating) return;
    for (auto& tally : tallies) {
      if (!counts(tally, m_cluster.shape_of(move.pod))) continue;
      if (tally.is_per_node) {
        tally.used_nodes.set(move.node, (tally.by_node[move.node] += move.delta) != 0);
      } else if (tally.included.contains(move.node)) {
        tally.by_domain.add(move.node, move.delta);
      }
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
  SpreadFilter(const Context& context, std::vector<SpreadConstraint> constraints)
      : m_counts(context, std::move(constraints), true) {
    for (const auto& tally : m_counts.tallies) {
      m_bounds.push_back({tally.constraint.selector.matches(context.shape.labels) ? 1 : 0,
                          static_cast<std::int64_t>(tally.by_domain.topology().domains_among(tally.included))});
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

  void narrow(NodeSet& nodes) const override {
    for (std::size_t i = 0; i < m_bounds.size(); ++i) {
      const auto& tally = m_counts.tallies[i];
      const auto most = tally.constraint.max_skew + lowest(i) - m_bounds[i].itself;
      nodes &= tally.by_domain.nodes_where([&](std::int64_t count) { return count <= most; });
    }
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
    std::int64_t itself;   ///< 1 if the constraint selects the pod that is being placed.
    std::int64_t domains;  ///< How many have a node that is included.
    std::int64_t before = 0;
    mutable std::int64_t lowest = 0;
    mutable bool stale = true;
  };

  std::int64_t count_at(std::size_t index, NodeId node) const { return m_counts.tallies[index].by_domain.around(node); }

  std::int64_t lowest(std::size_t index) const {
    const auto& tally = m_counts.tallies[index];
    const auto& bound = m_bounds[index];
    if (std::exchange(bound.stale, false)) {
      auto empty_domains = bound.domains;
      bound.lowest = INT32_MAX;
      tally.by_domain.for_each([&](std::uint32_t, std::int64_t count) {
        --empty_domains;
        bound.lowest = std::min(bound.lowest, count);
      });
      if (empty_domains > 0 || bound.domains < tally.constraint.min_domains)
        bound.lowest = std::min<std::int64_t>(bound.lowest, 0);
    }
    return bound.lowest;
  }

  std::int64_t skew(std::size_t index, NodeId node) const {
    return count_at(index, node) + m_bounds[index].itself - lowest(index);
  }

  Reasons check_one(std::size_t index, NodeId node) const {
    const auto& tally = m_counts.tallies[index];
    if (!tally.by_domain.topology().labelled.contains(node)) return k_unlabelled;
    return skew(index, node) > tally.constraint.max_skew ? k_skewed : 0;
  }

  /// The emptiest first, since those are what hold the others back.
  std::string describe_domains(std::size_t index) const {
    const auto& tally = m_counts.tallies[index];
    const auto& topology = tally.by_domain.topology();
    std::set<std::pair<std::int64_t, Symbol>> domains;
    std::vector<char> seen(topology.values.size());
    tally.included.for_each([&](NodeId node) {
      const auto domain = topology.domain_of[node];
      if (std::exchange(seen[domain], 1) == 0) domains.emplace(tally.by_domain.of(domain), topology.values[domain]);
    });
    std::vector<std::string> parts;
    parts.reserve(domains.size());
    for (const auto& [count, name] : domains) parts.push_back(fmt::format("{} has {}", name.text(), count));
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
  SpreadScorer(const Context& context, std::vector<SpreadConstraint> constraints)
      : m_counts(context, std::move(constraints),
                 !context.spec.spread.empty() || !context.profile.spread_is_system_default),
        m_no_nodes(context.nodes().size(), false) {}

  void observe(const PodMove& move) override { m_counts.observe(move); }

  void add_to(Ranking& ranking, Points weight) override {
    auto scored = ranking.nodes();
    scored &= m_counts.labelled;
    if (scored.empty()) return;
    std::vector<Crowd> crowds = {{0, scored}};
    for (const auto& tally : m_counts.tallies) crowds = crossed(crowds, crowds_of(tally, scored));
    const auto [least, most] = std::ranges::minmax_element(crowds, {}, &Crowd::crowding);
    const std::int64_t lowest = std::llround(least->crowding);
    const std::int64_t highest = std::max<std::int64_t>(std::llround(most->crowding), 0);
    for (const auto& [crowding, nodes] : crowds) {
      const auto score =
          highest == 0 ? k_max_score : k_max_score * (highest + lowest - std::llround(crowding)) / highest;
      ranking.add(nodes, points_of(score, weight));
    }
  }

 private:
  /// Nodes that are equally crowded. There are few such groups, however many nodes there are.
  struct Crowd {
    double crowding;
    NodeSet nodes;
  };

  static std::vector<Crowd> crossed(const std::vector<Crowd>& these, const std::vector<Crowd>& those) {
    std::vector<Crowd> both;
    for (const auto& one : these) {
      for (const auto& other : those) {
        if (one.nodes.intersects(other.nodes))
          both.emplace_back(Crowd{one.crowding + other.crowding, one.nodes}).nodes &= other.nodes;
      }
    }
    return both;
  }

  /// A pod weighs more the more domains there are to choose from. A node that lacks the label has no crowding.
  std::vector<Crowd> crowds_of(const Tally& tally, const NodeSet& scored) const {
    const auto& topology = tally.by_domain.topology();
    std::map<std::int64_t, NodeSet> by_count;
    const auto having = [&](std::int64_t count) -> NodeSet& {
      return by_count.try_emplace(count, m_no_nodes).first->second;
    };
    tally.used_nodes.for_each([&](NodeId node) { having(tally.by_node[node]).set(node, true); });
    tally.by_domain.for_each(
        [&](std::uint32_t domain, std::int64_t count) { topology.set_members(having(count), domain, true); });
    auto empty = topology.labelled;
    for (auto& entry : by_count) empty -= entry.second &= topology.labelled;
    by_count.emplace(0, std::move(empty));

    const auto choices = tally.is_per_node ? scored.count() : topology.domains_among(scored);
    const auto weight = std::log(static_cast<double>(choices) + 2.0);
    const auto slack = static_cast<double>(tally.constraint.max_skew - 1);
    std::vector<Crowd> crowds = {{0, scored}};
    crowds.front().nodes -= topology.labelled;
    for (auto& [count, nodes] : by_count)
      crowds.push_back({static_cast<double>(count) * weight + slack, std::move(nodes)});
    return crowds;
  }

  SpreadCounts m_counts;
  NodeSet m_no_nodes;
};

}  // namespace

std::unique_ptr<Filter> pod_topology_spread_filter(const Context& context) {
  auto constraints = constraints_of(context, true);
  return constraints.empty() ? nullptr : std::make_unique<SpreadFilter>(context, std::move(constraints));
}

std::unique_ptr<Scorer> pod_topology_spread_scorer(const Context& context) {
  auto constraints = constraints_of(context, false);
  return constraints.empty() ? nullptr : std::make_unique<SpreadScorer>(context, std::move(constraints));
}

}  // namespace podfit::scheduler

#include <fmt/core.h>

#include <algorithm>

#include "scheduler/domain_counts.hpp"
#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

/// Sums by topology key and domain.
class DomainSums {
 public:
  explicit DomainSums(const Nodes& nodes) : m_nodes(nodes) {}

  /// Nothing is added for a node that lacks the label.
  void add(Symbol key, NodeId node, std::int64_t amount) {
    auto entry = std::ranges::find(m_entries, key, &Entry::key);
    if (entry == m_entries.end()) entry = m_entries.insert(entry, {key, DomainCounts(m_nodes.topology(key))});
    if (entry->sums.add(node, amount)) m_total += amount;
  }

  std::int64_t around(NodeId node) const {
    std::int64_t sum = 0;
    for (const auto& entry : m_entries) sum += entry.sums.around(node);
    return sum;
  }

  std::int64_t around(NodeId node, Symbol key) const {
    const auto entry = std::ranges::find(m_entries, key, &Entry::key);
    return entry == m_entries.end() ? 0 : entry->sums.around(node);
  }

  /// Takes out the nodes that have anything around them.
  void keep_off(NodeSet& nodes) const {
    for (const auto& entry : m_entries) nodes -= entry.sums.nodes_where([](std::int64_t sum) { return sum > 0; });
  }

  bool is_unused() const { return m_entries.empty(); }
  std::int64_t total() const { return m_total; }

 private:
  struct Entry {
    Symbol key;
    DomainCounts sums;
  };

  const Nodes& m_nodes;
  std::vector<Entry> m_entries;
  std::int64_t m_total = 0;
};

/// Decides which terms select which pods, in both directions.
class TermMatcher {
 public:
  explicit TermMatcher(const Context& context) : m_context(context) {}

  /// kube-scheduler 1.34 also tries the incoming pod's namespace selector on no labels at all, so that `NotIn` and
  /// `DoesNotExist` select every namespace.
  bool own_term_selects(const PodTerm& term, const PodShape& other) const {
    return term.selector.matches(other.labels) &&
           (term.namespace_selector.matches({}) || covers(term, m_context.shape.namespace_name, other.namespace_name));
  }

  bool their_term_selects(const PodTerm& term, const PodShape& owner) const {
    return covers(term, owner.namespace_name, m_context.shape.namespace_name) &&
           term.selector.matches(m_context.shape.labels);
  }

  /// The shapes with a term that may select the pod, and those that one of `own_terms` may select.
  std::vector<ShapeId> candidates(std::initializer_list<const std::vector<PodTerm>*> own_terms) const {
    const auto& index = m_context.cluster.shape_index();
    std::vector<ShapeId> shapes;
    index.add_selecting(m_context.shape, shapes);
    for (const auto* terms : own_terms) {
      for (const auto& term : *terms)
        index.add_selected(term.selector, term.names_namespaces() ? Symbol() : m_context.shape.namespace_name, shapes);
    }
    return shapes;
  }

 private:
  bool covers(const PodTerm& term, Symbol home, Symbol other) const {
    if (!term.names_namespaces()) return home == other;
    if (std::ranges::count(term.namespaces, other) > 0) return true;
    const auto [entry, is_new] = m_namespace_labels.try_emplace(other);
    if (is_new) entry->second = m_context.cluster.namespace_labels(other);
    return term.namespace_selector.matches(entry->second);
  }

  Context m_context;
  mutable std::unordered_map<Symbol, Labels> m_namespace_labels;
};

class PodAffinityFilter final : public Filter {
 public:
  explicit PodAffinityFilter(const Context& context)
      : m_context(context),
        m_matcher(context),
        m_wanted(context.nodes()),
        m_avoided(context.nodes()),
        m_repelling(context.nodes()),
        m_wants_itself(is_wanted(context.shape)) {
    for (const auto& term : context.spec.affinity)
      m_affinity_topologies.push_back(&context.nodes().topology(term.topology_key));
    for (const auto id : m_matcher.candidates({&context.spec.affinity, &context.spec.anti_affinity})) {
      const auto& shape = context.cluster.shape(id);
      bool counts = false;
      for_each_effect(shape, [&](DomainSums&, const PodTerm&) { counts = true; });
      if (counts) observe_bound_pods(*this, context.cluster, id);
    }
  }

  void observe(const PodMove& move) override {
    for_each_effect(m_context.cluster.shape_of(move.pod),
                    [&](DomainSums& sums, const PodTerm& term) { sums.add(term.topology_key, move.node, move.delta); });
  }

  Reasons check(NodeId node) const override {
    const auto all = signature(node);
    return all & -all;
  }

  void narrow(NodeSet& nodes) const override {
    m_avoided.keep_off(nodes);
    m_repelling.keep_off(nodes);
    if (!m_context.spec.affinity.empty()) nodes.for_each([&](NodeId node) { nodes.set(node, has_company(node)); });
  }

  std::uint64_t signature(NodeId node) const override {
    return (has_company(node) ? 0 : k_lonely) | (m_avoided.around(node) > 0 ? k_avoids : 0) |
           (m_repelling.around(node) > 0 ? k_repelled : 0);
  }

  std::string reason(int bit) const override {
    constexpr const char* k_reasons[] = {"node(s) didn't match pod affinity rules",
                                         "node(s) didn't match pod anti-affinity rules",
                                         "node(s) didn't satisfy existing pods anti-affinity rules"};
    return k_reasons[bit];
  }

  bool preemption_may_cure(Reasons reasons) const override { return reasons != k_lonely; }

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    const auto& spec = m_context.spec;
    for (const auto& term : spec.affinity) {
      if (has_company(node) || m_wanted.around(node, term.topology_key) > 0) continue;
      const auto* scope = spec.affinity.size() > 1 ? " (one pod must match all the terms)" : "";
      causes.push_back({fmt::format("affinity: no pod with {} {}{}", term.selector.str(), place(node, term), scope),
                        term.written, Cause::Kind::Affinity});
    }
    bool has_own_rule = false;
    for (const auto& term : spec.anti_affinity) {
      const auto other = neighbour(
          node, [&](const PodShape& shape) { return m_matcher.own_term_selects(term, shape) ? &term : nullptr; });
      if (!other) continue;
      has_own_rule = true;
      causes.push_back({fmt::format("anti-affinity: pod {} ({}) is {}", m_context.cluster.full_name(other->first),
                                    term.selector.str(), place(node, term)),
                        term.written, Cause::Kind::AntiAffinity});
    }
    const auto other = neighbour(node, [&](const PodShape& shape) -> const PodTerm* {
      // Replicas keep each other off, which was said above. An old one's own rule matters too, since no edit reaches
      // it.
      if (shape.spec.get() == &spec && has_own_rule) return nullptr;
      const auto& terms = shape.spec->anti_affinity;
      const auto found =
          std::ranges::find_if(terms, [&](const PodTerm& term) { return m_matcher.their_term_selects(term, shape); });
      return found == terms.end() ? nullptr : &*found;
    });
    if (other) {
      causes.push_back({fmt::format("pod {} {} has anti-affinity against {}", m_context.cluster.full_name(other->first),
                                    place(node, *other->second), other->second->selector.str())});
    }
    if (causes.empty()) causes.push_back({"anti-affinity with a pod that is nominated to this node"});
    return causes;
  }

 private:
  static constexpr Reasons k_lonely = 1;
  static constexpr Reasons k_avoids = 2;
  static constexpr Reasons k_repelled = 4;

  bool is_wanted(const PodShape& other) const {
    return std::ranges::all_of(m_context.spec.affinity,
                               [&](const PodTerm& term) { return m_matcher.own_term_selects(term, other); });
  }

  template <class Visitor>
  void for_each_effect(const PodShape& other, const Visitor& visit) {
    if (is_wanted(other)) {
      for (const auto& term : m_context.spec.affinity) visit(m_wanted, term);
    }
    for (const auto& term : m_context.spec.anti_affinity) {
      if (m_matcher.own_term_selects(term, other)) visit(m_avoided, term);
    }
    for (const auto& term : other.spec->anti_affinity) {
      if (m_matcher.their_term_selects(term, other)) visit(m_repelling, term);
    }
  }

  /// The first of a group that only wants its own kind may go wherever the labels are.
  bool has_company(NodeId node) const {
    const bool is_first = m_wants_itself && m_wanted.total() == 0;
    for (std::size_t i = 0; i < m_affinity_topologies.size(); ++i) {
      if (m_affinity_topologies[i]->domain_of[node] == 0) return false;
      if (!is_first && m_wanted.around(node, m_context.spec.affinity[i].topology_key) <= 0) return false;
    }
    return true;
  }

  /// A pod for which `term_for` gives a term, in the same domain of that term as `node`.
  template <class TermFor>
  std::optional<std::pair<PodId, const PodTerm*>> neighbour(NodeId node, const TermFor& term_for) const {
    const auto& cluster = m_context.cluster;
    for (const auto shape : m_matcher.candidates({&m_context.spec.anti_affinity})) {
      const PodTerm* term = term_for(cluster.shape(shape));
      if (term == nullptr) continue;
      const auto& domain_of = cluster.nodes().topology(term->topology_key).domain_of;
      for (const auto id : cluster.pods_of(shape)) {
        const auto& pod = cluster.pod(id);
        if (pod.holds_node() && domain_of[node] != 0 && domain_of[pod.node] == domain_of[node])
          return std::pair(id, term);
      }
    }
    return std::nullopt;
  }

  std::string place(NodeId node, const PodTerm& term) const {
    const auto* value = m_context.nodes()[node].labels.find(term.topology_key);
    if (value == nullptr) return "can count, as the node has no label " + term.topology_key.str();
    return term.topology_key == "kubernetes.io/hostname" ? "on the node"
                                                         : "in " + term.topology_key.str() + '=' + value->str();
  }

  Context m_context;
  TermMatcher m_matcher;
  DomainSums m_wanted;
  DomainSums m_avoided;
  DomainSums m_repelling;
  bool m_wants_itself;
  std::vector<const Topology*> m_affinity_topologies;
};

class PodAffinityScorer final : public ListScorer {
 public:
  explicit PodAffinityScorer(const Context& context)
      : m_context(context), m_matcher(context), m_weights(context.nodes()) {
    for (const auto id : m_matcher.candidates({&context.spec.preferred_pods})) {
      bool counts = false;
      for_each_weight(context.cluster.shape(id), [&](const PodTerm&, std::int64_t) { counts = true; });
      if (counts) observe_bound_pods(*this, context.cluster, id);
    }
  }

  void observe(const PodMove& move) override {
    for_each_weight(m_context.cluster.shape_of(move.pod), [&](const PodTerm& term, std::int64_t weight) {
      m_weights.add(term.topology_key, move.node, move.delta * weight);
    });
  }

  void add_to(Ranking& ranking, Points weight) override {
    if (!m_weights.is_unused()) ListScorer::add_to(ranking, weight);
  }

  void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) override {
    for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] = m_weights.around(nodes[i]);
    const auto [lowest, highest] = std::ranges::minmax(scores);
    const auto range = static_cast<double>(std::max<std::int64_t>(highest - lowest, 1));
    for (auto& score : scores)
      score = static_cast<std::int64_t>(k_max_score * (static_cast<double>(score - lowest) / range));
  }

 private:
  template <class Visitor>
  void for_each_weight(const PodShape& other, const Visitor& visit) const {
    for (const auto& term : m_context.spec.preferred_pods) {
      if (m_matcher.own_term_selects(term, other)) visit(term, term.weight);
    }
    for (const auto& term : other.spec->affinity) {
      if (m_matcher.their_term_selects(term, other)) visit(term, m_context.profile.hard_affinity_weight);
    }
    for (const auto& term : other.spec->preferred_pods) {
      if (m_matcher.their_term_selects(term, other)) visit(term, term.weight);
    }
  }

  Context m_context;
  TermMatcher m_matcher;
  DomainSums m_weights;
};

}  // namespace

std::unique_ptr<Filter> inter_pod_affinity_filter(const Context& context) {
  return std::make_unique<PodAffinityFilter>(context);
}

std::unique_ptr<Scorer> inter_pod_affinity_scorer(const Context& context) {
  if (context.profile.ignores_existing_preferences && context.spec.preferred_pods.empty()) return nullptr;
  return std::make_unique<PodAffinityScorer>(context);
}

}  // namespace podfit::scheduler

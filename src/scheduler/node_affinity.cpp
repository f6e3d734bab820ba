#include <algorithm>

#include "base/text.hpp"
#include "scheduler/plugin.hpp"

namespace podfit::scheduler {
namespace {

constexpr Reasons k_own = 1;
constexpr Reasons k_enforced = 2;

bool is_slip_for(Symbol written, Symbol actual) {
  const std::string_view candidates[] = {actual.text()};
  return nearest(written.text(), candidates).has_value();
}

/// A label of the node that an `In` requirement which fails was likely meant to name; empty if there is none.
Labels::Entry near_miss(const Requirement& wanted, const Node& node) {
  if (wanted.op != Requirement::Operator::In) return {};
  if (const auto* value = node.labels.find(wanted.key)) {
    // Values that differ in a digit or in their last letter are different zones or sizes, not slips.
    const auto is_close = [&](Symbol each) {
      if (each.empty() || value->empty() || lowercase(each.text()) == lowercase(value->text())) return true;
      const auto [mine, theirs] = std::ranges::mismatch(each.text(), value->text());
      const bool is_sibling = each.text().size() == value->text().size() && mine + 1 == each.text().end();
      return !is_sibling && each.text().find_first_of("0123456789") == std::string_view::npos &&
             is_slip_for(each, *value);
    };
    return std::ranges::any_of(wanted.values, is_close) ? Labels::Entry{wanted.key, *value} : Labels::Entry{};
  }
  const auto last_part = [](Symbol key) { return key.text().substr(key.text().find('/') + 1); };
  for (const auto& [key, value] : node.labels.entries()) {
    const bool is_close = last_part(key) == last_part(wanted.key) || is_slip_for(wanted.key, key);
    if (is_close && wanted.matches(&value)) return {key, value};
  }
  return {};
}

Cause label_cause(const Requirement& wanted, const Node& node) {
  const auto meant = near_miss(wanted, node);
  const auto* value = node.labels.find(wanted.key);
  const auto shown = [](Symbol key, Symbol text) { return key.str() + '=' + (text.empty() ? "\"\"" : text.str()); };
  auto has = value != nullptr ? "has " + shown(wanted.key, *value) : "has no such label";
  if (value == nullptr && !meant.first.empty()) has += ", but has " + shown(meant.first, meant.second);
  return {.detail = "needs label " + wanted.str() + ", node " + has,
          .at = wanted.written,
          .kind = Cause::Kind::NodeLabel,
          .near_miss = meant,
          .permanent = true};
}

class NodeAffinityFilter final : public Filter {
 public:
  explicit NodeAffinityFilter(const Context& context)
      : m_context(context),
        m_own(context.nodes().matching(context.spec.node_selector)),
        m_enforced(context.nodes().matching(context.profile.added_required_nodes)) {
    m_own &= context.nodes().matching(context.spec.required_nodes);
  }

  Reasons check(NodeId node) const override {
    if (!m_enforced.contains(node)) return k_enforced;
    return m_own.contains(node) ? 0 : k_own;
  }

  void narrow(NodeSet& nodes) const override { (nodes &= m_own) &= m_enforced; }

  std::string reason(int bit) const override {
    return bit == 0 ? "node(s) didn't match Pod's node affinity/selector"
                    : "node(s) didn't match scheduler-enforced node affinity";
  }

  std::uint64_t signature(NodeId node) const override {
    const auto& labels = m_context.nodes()[node].labels;
    auto hash = check(node);
    for (const auto* failed : failures(node)) {
      const auto* value = labels.find(failed->key);
      hash = (hash * 1'000'003 + std::hash<const void*>{}(failed)) * 1'000'003 +
             (value != nullptr ? value->hash() + 1 : 0);
    }
    return hash;
  }

  std::vector<Cause> explain(NodeId node) const override {
    std::vector<Cause> causes;
    for (const auto* failed : failures(node)) causes.push_back(label_cause(*failed, m_context.nodes()[node]));
    if (causes.empty() && !m_own.contains(node)) {
      causes.push_back({.detail = "needs " + m_context.spec.required_nodes.str(), .permanent = true});
    }
    if (!m_enforced.contains(node)) {
      causes.push_back({.detail = "the scheduler's profile needs " + m_context.profile.added_required_nodes.str(),
                        .permanent = true});
    }
    return causes;
  }

 private:
  /// Those of the node selector, and of the affinity term that comes nearest to matching.
  std::vector<const Requirement*> failures(NodeId id) const {
    const auto& node = m_context.nodes()[id];
    const auto failing = [&](const std::vector<Requirement>& requirements) {
      std::vector<const Requirement*> failed;
      for (const auto& each : requirements) {
        if (!each.matches(node.labels)) failed.push_back(&each);
      }
      return failed;
    };
    std::vector<const Requirement*> nearest_term;
    if (!m_context.spec.required_nodes.matches(node)) {
      for (const auto& term : m_context.spec.required_nodes.terms) {
        auto failed = failing(term.labels);
        if (nearest_term.empty() || (!failed.empty() && failed.size() < nearest_term.size()))
          nearest_term = std::move(failed);
      }
    }
    auto all = failing(m_context.spec.node_selector.requirements);
    all.insert(all.end(), nearest_term.begin(), nearest_term.end());
    return all;
  }

  Context m_context;
  NodeSet m_own;
  NodeSet m_enforced;
};

class NodeAffinityScorer final : public ListScorer {
 public:
  explicit NodeAffinityScorer(const Context& context) : m_weights(context.nodes().size()) {
    for (const auto* terms : {&context.profile.added_preferred_nodes, &context.spec.preferred_nodes}) {
      for (const auto& term : *terms)
        context.nodes().matching(term).for_each([&](NodeId node) { m_weights[node] += term.weight; });
    }
  }

  void score(std::span<const NodeId> nodes, std::span<std::int64_t> scores) override {
    for (std::size_t i = 0; i < nodes.size(); ++i) scores[i] = m_weights[nodes[i]];
    scale_to_max(scores);
  }

 private:
  std::vector<std::int64_t> m_weights;
};

}  // namespace

NodeSet nodes_selected_by_pod(const Context& context) {
  auto nodes = context.nodes().matching(context.spec.node_selector);
  nodes &= context.nodes().matching(context.spec.required_nodes);
  if (const auto pinned = context.pod.pinned_to; pinned != k_no_node) {
    NodeSet only(context.nodes().size(), false);
    only.set(pinned, true);
    nodes &= only;
  }
  return nodes;
}

std::optional<std::vector<Symbol>> nodes_named_by(const PodSpec& spec) {
  if (spec.required_nodes.terms.empty()) return std::nullopt;
  std::vector<Symbol> names;
  for (const auto& term : spec.required_nodes.terms) {
    const auto naming = std::ranges::find(term.fields, Requirement::Operator::In, &Requirement::op);
    if (naming == term.fields.end()) return std::nullopt;
    std::ranges::copy_if(naming->values, std::back_inserter(names), [&](Symbol name) {
      return std::ranges::all_of(term.fields,
                                 [&](const Requirement& each) { return each.op != naming->op || each.matches(&name); });
    });
  }
  return names;
}

std::optional<Rejection> node_affinity_pre_filter(const Context& context) {
  if (const auto names = nodes_named_by(context.spec); !names || !names->empty()) return std::nullopt;
  return Rejection{"pod affinity terms conflict",
                   {"no node can have every name in " + context.spec.required_nodes.str(),
                    context.spec.required_nodes.terms.front().fields.front().written}};
}

std::unique_ptr<Filter> node_affinity_filter(const Context& context) {
  const bool free = context.spec.node_selector.requirements.empty() && context.spec.required_nodes.terms.empty() &&
                    context.profile.added_required_nodes.terms.empty();
  return free ? nullptr : std::make_unique<NodeAffinityFilter>(context);
}

std::unique_ptr<Scorer> node_affinity_scorer(const Context& context) {
  if (context.spec.preferred_nodes.empty() && context.profile.added_preferred_nodes.empty()) return nullptr;
  return std::make_unique<NodeAffinityScorer>(context);
}

}  // namespace podfit::scheduler

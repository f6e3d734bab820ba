// Karpenter's provisioning: pods are packed onto NodeClaims, each of which narrows to the types that hold them all.

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "autoscaler/karpenter_fit.hpp"
#include "base/text.hpp"
#include "model/amount_limit.hpp"
#include "scheduler/scheduler.hpp"

namespace podfit::autoscaler {
namespace {

constexpr auto k_name = "Karpenter";

/// What a pod asks of a node's labels, the first choice first: preferences are dropped one by one, and then each
/// further required term is tried.
std::vector<Requirements> choices_of(const PodSpec& spec) {
  auto preferred = spec.preferred_nodes;
  std::ranges::stable_sort(preferred, std::greater(), &NodeTerm::weight);
  preferred.emplace_back();
  std::vector<Requirements> choices;
  for (const auto& term : spec.required_nodes.terms.empty() ? std::vector<NodeTerm>(1) : spec.required_nodes.terms) {
    for (const auto& preference : preferred) {
      auto& choice = choices.emplace_back();
      for (const auto* part : {&spec.node_selector.requirements, &term.labels, &preference.labels}) choice.add(*part);
    }
    preferred = {NodeTerm()};
  }
  return choices;
}

/// Karpenter first tries to keep a pod's preferences for other pods as rules. Null if it has none.
std::shared_ptr<const PodSpec> with_preferences_required(const PodSpec& spec) {
  if (spec.preferred_pods.empty() && std::ranges::all_of(spec.spread, &SpreadConstraint::required)) return nullptr;
  auto strict = std::make_shared<PodSpec>(spec);
  for (auto& constraint : strict->spread) constraint.required = true;
  for (const auto& term : std::exchange(strict->preferred_pods, {}))
    (term.weight < 0 ? strict->anti_affinity : strict->affinity).push_back(term);
  return strict;
}

/// Karpenter passes over pods that claim devices, or that choose a node by its name.
bool is_ignored(const PodSpec& spec) {
  return spec.has_device_claims ||
         std::ranges::any_of(spec.required_nodes.terms, [](const NodeTerm& term) { return !term.fields.empty(); });
}

void add_amounts(std::vector<Amount>& total, const std::vector<Amount>& more) {
  for (const auto& each : more) {
    const auto found = std::ranges::find(total, each.resource, &Amount::resource);
    if (found == total.end()) {
      total.push_back(each);
    } else {
      add_amount(found->amount, each.amount);
    }
  }
}

/// The pool of a node, where the cluster does not show its NodePool. Empty if there is no such node.
Symbol hidden_pool(const Cluster& cluster) {
  if (cluster.shows(k_node_pool_kind)) return {};
  for (const auto& node : cluster.nodes()) {
    const auto* pool = node.labels.find(label_keys().pool);
    if (pool != nullptr && !cluster.objects().find(k_node_pool_kind, {}, pool->text())) return *pool;
  }
  return {};
}

/// One batch of pods. The nodes that it plans stand in a fork of the cluster, where the scheduler's own filters judge
/// ports, volumes, affinity and spread.
class Batch {
 public:
  explicit Batch(const Context& context)
      : m_cluster(context.cluster),
        m_pools(node_pools(m_cluster)),
        m_hidden_pool(hidden_pool(m_cluster)),
        m_overheads(context),
        m_scheduler(m_cluster, context.scheduler, Scheduler::User::Autoscaler),
        m_fork(m_cluster) {}

  Round run(std::vector<PodId> pods) {
    const Symbol cpu("cpu");
    const Symbol memory("memory");
    std::ranges::stable_sort(pods, std::greater(), [&](PodId pod) {
      const auto& amounts = m_cluster.spec_of(pod).amounts;
      return std::pair(amount_of(amounts, cpu), amount_of(amounts, memory));
    });
    Round round;
    for (const auto pod : pods) {
      const auto& spec = m_cluster.spec_of(pod);
      if (is_ignored(spec) || m_scheduler.profile_of(spec) == nullptr) continue;
      auto& demand = demand_of(pod);
      // What stopped a pod stops the next like it, unless its volumes are others.
      if (!demand.answer || !m_cluster.pod(pod).claims.empty()) {
        if (m_scheduler.cycle_for(pod).rejection() || place(pod, demand)) continue;
        demand.answer = answer();
      }
      round.unhelped[pod] = demand.answer;
    }
    for (const auto& claim : m_claims) {
      const auto& best = claim.options.front();
      const auto labels = labels_for(claim.requirements, {});
      round.nodes.push_back({named(node_for(*claim.pool, labels, best.shape), claim.name), best.shape->name.str(),
                             m_overheads.of(*claim.pool, labels, best.shape).pods});
    }
    return round;
  }

 private:
  /// What is worked out once for the pods of one shape.
  struct Demand {
    std::vector<Requirements> choices;
    std::optional<ShapeId> strict_shape;
    std::map<std::pair<const Requirements*, Symbol>, PoolFit> fits;
    std::shared_ptr<const Answer> answer;
  };
  struct NodeClaim {
    NodePool* pool;
    Symbol name;
    Requirements requirements;
    std::vector<Option> options;
    std::vector<Amount> requests;
    NodeId node = k_no_node;
    std::set<const Requirements*> taken = {};
    std::set<const Requirements*> refused = {};  ///< For good, since a claim only narrows.
  };

  static Node named(Node node, Symbol name) {
    node.name = name;
    node.labels.set(label_keys().host, name);
    return node;
  }

  Demand& demand_of(PodId pod) {
    const auto [entry, is_new] = m_demands.try_emplace(m_cluster.pod(pod).shape);
    if (!is_new) return entry->second;
    entry->second.choices = choices_of(m_cluster.spec_of(pod));
    auto strict = m_cluster.shape_of(pod);
    strict.spec = with_preferences_required(m_cluster.spec_of(pod));
    if (strict.spec) entry->second.strict_shape = m_cluster.add_shape(std::move(strict));
    return entry->second;
  }

  bool place(PodId pod, Demand& demand) {
    if (demand.strict_shape) {
      auto stand_in = m_cluster.pod(pod);
      stand_in.shape = *demand.strict_shape;
      if (const auto node = find_node(m_cluster.add_pod(std::move(stand_in)), demand); node != k_no_node)
        return bind(pod, node);
    }
    const auto node = find_node(pod, demand);
    return node != k_no_node && bind(pod, node);
  }

  bool bind(PodId pod, NodeId node) {
    m_cluster.update_pod(pod, [&](Pod& changed) { changed.node = node; });
    return true;
  }

  NodeId find_node(PodId pod, Demand& demand) {
    const auto& spec = m_cluster.spec_of(pod);
    const auto is_shunned = [&](const NodePool& pool) {
      return !std::ranges::all_of(pool.taints, [&](const Taint& taint) { return tolerates(spec.tolerations, taint); });
    };
    // A PreferNoSchedule taint is the last preference to be dropped.
    for (const bool takes_any : {false, true}) {
      for (const auto& wanted : demand.choices) {
        const auto& cycle = m_scheduler.cycle_for(pod);
        for (auto& claim : m_claims) {
          if (claim.refused.contains(&wanted) || (!takes_any && is_shunned(*claim.pool))) continue;
          if (objection(cycle, claim.node) == nullptr && join(claim, pod, wanted)) return claim.node;
        }
        m_refusals.clear();
        for (auto& pool : m_pools) {
          if (!pool.why_unused.empty() || (!takes_any && is_shunned(pool))) continue;
          if (!m_shapes.contains(pool.name)) m_shapes.emplace(pool.name, node_shapes(m_cluster, pool));
          const auto& fit =
              demand.fits
                  .try_emplace({&wanted, pool.name}, m_cluster, pool, m_shapes.at(pool.name), spec, wanted, m_overheads)
                  .first->second;
          if (open_claim(pool, fit, pod, wanted)) return m_claims.back().node;
        }
      }
    }
    return k_no_node;
  }

  /// The first filter that keeps the pod off a planned node, of those that requirements and sizes do not settle.
  static const scheduler::Cycle::NamedFilter* objection(const scheduler::Cycle& cycle, NodeId node) {
    for (const auto& each : cycle.filters()) {
      if (each.name != "NodeResourcesFit" && each.name != "NodeAffinity" && each.filter->check(node) != 0) return &each;
    }
    return nullptr;
  }

  bool join(NodeClaim& claim, PodId pod, const Requirements& wanted) {
    const bool is_new = !claim.taken.contains(&wanted);
    auto requests = claim.requests;
    add_amounts(requests, m_cluster.spec_of(pod).amounts);
    std::vector<Option> options;
    if (!is_new || claim.requirements.conflict_with(wanted).empty()) {
      std::ranges::copy_if(claim.options, std::back_inserter(options), [&](const Option& each) {
        return each.holds(requests) && (!is_new || each.shape->meets(wanted) == NodeShape::Match::Yes);
      });
    }
    if (options.empty() || !lacking_min_values(claim.requirements, options).empty()) {
      claim.refused.insert(&wanted);
      return false;
    }
    claim.options = std::move(options);
    claim.requests = std::move(requests);
    if (is_new) {
      claim.taken.insert(&wanted);
      claim.requirements.add(wanted);
      put_node(claim);
    }
    return true;
  }

  NodeId put_node(const NodeClaim& claim) {
    m_cluster.put_node(
        named(node_for(*claim.pool, labels_for(claim.requirements, {}), claim.options.front().shape), claim.name));
    return m_cluster.nodes().find(claim.name);
  }

  void put_node_with_daemons(NodeClaim& claim) {
    claim.node = put_node(claim);
    for (const auto& shape : claim.options.front().overhead->pods)
      m_cluster.add_pod({.name = {}, .shape = m_cluster.add_shape(shape), .node = claim.node});
  }

  /// A claim for each zone, and for each capacity type if the pod spreads over those.
  static std::vector<NodeClaim> drafts(NodePool& pool, const PoolFit& fit, const PodSpec& spec) {
    const auto& keys = label_keys();
    const auto options = fit.options();
    const bool spreads = std::ranges::count(spec.spread, keys.capacity_type, &SpreadConstraint::topology_key) > 0;
    std::vector<NodeClaim> found;
    for (const auto* zone : fit.zones()) {
      NodeClaim draft{&pool, {}, fit.requirements(), {}, spec.amounts};
      std::ranges::copy_if(options, std::back_inserter(draft.options),
                           [&](const Option& each) { return each.is_offered_in(*zone); });
      if (draft.options.empty()) continue;
      for (const auto& [key, value] : zone->entries()) draft.requirements.add(key, Allowed::only(value));
      if (const Symbol type("on-demand"); spreads && draft.requirements.of(keys.capacity_type).has(type))
        found.emplace_back(draft).requirements.add(keys.capacity_type, Allowed::only(type));
      found.push_back(std::move(draft));
    }
    return found;
  }

  Symbol free_name(const NodePool& pool) {
    auto& number = m_numbers[pool.name];
    const auto name = [&] { return Symbol(fmt::format("new-{}-{}", pool.name.text(), number + 1)); };
    while (m_cluster.nodes().find(name()) != k_no_node) ++number;
    return name();
  }

  /// Karpenter spreads over every domain that it could add a node to, so each gets an empty one.
  void stake_out_domains(std::vector<NodeClaim>& claims) {
    for (std::size_t index = 0; index < claims.size(); ++index) {
      auto& claim = claims[index];
      claim.name = Symbol(fmt::format("{} {}", claim.requirements.str(), index));
      if (m_cluster.nodes().find(claim.name) == k_no_node) put_node(claim);
    }
  }

  bool open_claim(NodePool& pool, const PoolFit& fit, PodId pod, const Requirements& wanted) {
    const auto& spec = m_cluster.spec_of(pod);
    auto claims = drafts(pool, fit, spec);
    auto& refusal = m_refusals[pool.name];
    if (claims.empty()) refusal = fit.refusal();
    if (std::ranges::any_of(spec.spread, &SpreadConstraint::required)) stake_out_domains(claims);
    for (auto& claim : claims) {
      claim.name = free_name(pool);
      refusal = try_out(claim, pod);
      if (!refusal.summary.empty()) continue;
      put_node_with_daemons(claim);
      claim.taken.insert(&wanted);
      // Any of the options may be launched, so the largest counts until the next batch.
      for (auto& limit : pool.remaining) {
        const auto share = [&](const Option& each) { return share_of_limit(each.shape->capacity, limit.resource); };
        limit.amount -= share(std::ranges::max(claim.options, {}, share));
      }
      m_claims.push_back(std::move(claim));
      return true;
    }
    return false;
  }

  /// Empty if the pod can run on a new node of the claim.
  PoolRefusal try_out(NodeClaim& claim, PodId pod) {
    const Cluster::Fork trial(m_cluster);
    put_node_with_daemons(claim);
    const auto* failed = objection(m_scheduler.cycle_for(pod), claim.node);
    if (failed == nullptr) return {};
    const auto causes = failed->filter->explain(claim.node);
    const auto detail = causes.empty() ? std::string(failed->name) : causes.front().detail;
    const auto& spec = m_cluster.spec_of(pod);
    const auto unsatisfiable = [&](std::string_view type, const auto& terms) {
      const auto is_wide = [](const auto& term) { return term.topology_key != label_keys().host; };
      const auto wide = std::ranges::find_if(terms, is_wide);
      return fmt::format("unsatisfiable topology constraint for {}, key={}", type,
                         (wide != terms.end() ? wide->topology_key : label_keys().host).text());
    };
    PoolRefusal refusal{{}, "a new node would not do: " + detail};
    if (failed->name == "PodTopologySpread") refusal.message = unsatisfiable("topology spread", spec.spread);
    if (failed->name == "InterPodAffinity") {
      refusal.message = spec.affinity.empty() ? unsatisfiable("pod anti-affinity", spec.anti_affinity)
                                              : unsatisfiable("pod affinity", spec.affinity);
    }
    return refusal;
  }

  /// From the refusals of the pod's last choice.
  std::shared_ptr<const Answer> answer() const {
    Answer answer{.autoscaler = k_name};
    std::vector<std::string> refused;
    std::vector<std::string> unknown;
    for (const auto& pool : m_pools) {
      const auto* refusal = find_in(m_refusals, pool.name);
      answer.pools.push_back({pool.name.str(), refusal != nullptr ? refusal->summary : pool.why_unused});
      if (refusal == nullptr || refusal->message.empty()) continue;
      (refusal->is_unknown ? unknown : refused).push_back(refusal->message);
      if (refusal->is_unknown && pool.provider != NodePool::Provider::AutoMode && !m_shapes.at(pool.name).is_complete)
        answer.help = "name the instance types with --instance-types FILE";
    }
    if (!m_hidden_pool.empty()) {
      unknown.push_back(fmt::format("it runs NodePool {}, and the NodePools were not read", m_hidden_pool.text()));
      answer.help = "take a snapshot that holds them; deploy/rbac/read-only.yaml allows it";
    }
    answer.is_unknown = !unknown.empty();
    if (answer.is_unknown) {
      answer.message = podfit::join(unknown, "; ");
    } else if (m_refusals.empty() || !refused.empty()) {
      answer.message =
          "Failed to schedule pod, " + (refused.empty() ? "no nodepools found" : podfit::join(refused, "; "));
    }
    return std::make_shared<const Answer>(std::move(answer));
  }

  Cluster& m_cluster;
  std::vector<NodePool> m_pools;
  Symbol m_hidden_pool;
  Overheads m_overheads;
  Scheduler m_scheduler;
  Cluster::Fork m_fork;
  std::map<Symbol, NodeShapes> m_shapes;
  std::map<ShapeId, Demand> m_demands;
  std::deque<NodeClaim> m_claims;
  std::map<Symbol, PoolRefusal> m_refusals;
  std::map<Symbol, std::int64_t> m_numbers;
};

class Karpenter final : public Autoscaler {
 public:
  Round provision(const Context& context, std::span<const PodId> pods) const override {
    return Batch(context).run({pods.begin(), pods.end()});
  }

  std::optional<Ceiling> ceiling_of(const Context& context, Symbol name) const override {
    const auto pools = node_pools(context.cluster);
    const auto pool = std::ranges::find(pools, name, &NodePool::name);
    if (pool == pools.end() || !pool->why_unused.empty()) return std::nullopt;
    const PodSpec least = [&] {
      PodSpec spec;
      spec.tolerations.push_back({.key = {}, .value = {}, .any_value = true});
      return spec;
    }();
    Overheads overheads(context);
    const auto shapes = node_shapes(context.cluster, *pool);
    const PoolFit fit(context.cluster, *pool, shapes, least, {}, overheads);
    if (fit.options().empty() && !fit.refusal().is_unknown) return std::nullopt;
    Ceiling ceiling{pool->limits};
    std::erase_if(ceiling.amounts, [](const Amount& each) { return each.resource == "nodes"; });
    return ceiling;
  }
};

}  // namespace

std::unique_ptr<Autoscaler> karpenter(const Context& context) {
  const auto& cluster = context.cluster;
  if (cluster.objects().list_everywhere(k_node_pool_kind).empty() && hidden_pool(cluster).empty()) return nullptr;
  return std::make_unique<Karpenter>();
}

}  // namespace podfit::autoscaler

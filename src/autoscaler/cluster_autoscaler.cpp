#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <deque>

#include "autoscaler/autoscaler.hpp"
#include "autoscaler/daemon_pods.hpp"
#include "autoscaler/node_groups.hpp"
#include "base/text.hpp"
#include "scheduler/scheduler.hpp"

namespace podfit::autoscaler {
namespace {

/// The default of `--expendable-pods-priority-cutoff`.
constexpr std::int64_t k_lowest_priority = -10;

/// Pods that any node treats alike: those of one shape, or else one that has claims.
using Kin = std::vector<PodId>;

/// What the scheduler's filters make of a pod on a fresh node.
struct Fit {
  std::vector<std::string> reasons = {};  ///< Upstream's words; none if it fits.
  std::string detail = {};
  bool may_change = false;  ///< It depends on where the other pods go.
};

/// One template of one group.
struct Offer {
  const NodeGroup* group;
  NodeTemplate made;
  std::vector<PodShape> daemon_pods;
  std::vector<Fit> fits = {};  ///< For each kin.
};

/// Names the nodes of each group, passing over names that are taken.
class Namer {
 public:
  explicit Namer(const Cluster& cluster) : m_nodes(cluster.nodes()) {}

  PlannedNode next(const Offer& offer) {
    static const Symbol k_hostname("kubernetes.io/hostname");
    PlannedNode planned{offer.made.node, {}, offer.daemon_pods};
    auto& node = planned.node;
    auto& number = m_numbers[offer.group];
    node.name = {};
    while (node.name.empty() || m_nodes.find(node.name) != k_no_node)
      node.name = Symbol(offer.group->node_prefix() + std::to_string(++number));
    node.labels.set(k_hostname, node.name);
    node.added_by = Symbol(k_cluster_autoscaler);
    return planned;
  }

 private:
  const Nodes& m_nodes;
  std::map<const NodeGroup*, std::int64_t> m_numbers;
};

NodeId add_trial_node(Cluster& cluster, const PlannedNode& planned) {
  cluster.put_node(planned.node);
  const auto id = cluster.nodes().find(planned.node.name);
  for (const auto& shape : planned.daemon_pods)
    cluster.add_pod(
        {.name = {}, .shape = cluster.add_shape(shape), .node = id, .pinned_to = id, .phase = Pod::Phase::Ready});
  return id;
}

Fit fit_on(scheduler::Cycle& cycle, NodeId node) {
  const auto failure = cycle.first_failure(node);
  if (!failure) return {};
  Fit fit;
  for (auto bits = failure.reasons; bits != 0; bits &= bits - 1)
    fit.reasons.push_back(failure.filter->reason(std::countr_zero(bits)));
  std::vector<std::string> details;
  for (const auto& cause : failure.filter->explain(node)) {
    details.push_back(cause.detail);
    fit.may_change = fit.may_change || cause.kind == Cause::Kind::Spread || cause.kind == Cause::Kind::Affinity;
  }
  fit.detail = join(details, "; ");
  return fit;
}

/// Each template is tried alone, since an empty node in one zone changes what spread allows in another.
std::vector<Offer> find_offers(const Context& context, const std::vector<NodeGroup>& groups,
                               std::span<const Kin> kins) {
  const DaemonPods daemons(context);
  std::vector<Offer> offers;
  for (const auto& group : groups) {
    for (const auto& made : group.templates) {
      auto& offer = offers.emplace_back(Offer{&group, made, made.static_pods});
      const Cluster::Fork fork(context.cluster);
      std::ranges::move(daemons.on(Namer(context.cluster).next(offer).node), std::back_inserter(offer.daemon_pods));
      const auto node = add_trial_node(context.cluster, Namer(context.cluster).next(offer));
      Scheduler scheduler(context.cluster, context.scheduler, Scheduler::User::Autoscaler);
      for (const auto& kin : kins) offer.fits.push_back(fit_on(scheduler.cycle_for(kin.front()), node));
    }
  }
  return offers;
}

/// The nodes that one pool would add, and the shares of their CPU and memory that the pods would leave unused.
struct GroupOption {
  std::vector<const Offer*> nodes = {};
  double waste = 0;
};

/// Packs pods onto new nodes of one pool: the largest first, each on the first node that takes it.
class Packer {
 public:
  Packer(const Context& context, std::span<const Offer* const> offers)
      : m_cluster(context.cluster),
        m_fork(m_cluster),
        m_scheduler(m_cluster, context.scheduler, Scheduler::User::Autoscaler),
        m_namer(m_cluster) {
    for (const auto* offer : offers) m_sources.push_back({offer});
  }

  GroupOption pack(std::span<const Kin> kins) && {
    m_counts_empty_nodes = std::ranges::any_of(kins, [&](const Kin& kin) {
      return std::ranges::any_of(m_cluster.spec_of(kin.front()).spread, &SpreadConstraint::required);
    });
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t index = 0; index < kins.size(); ++index) {
      const auto& asked = m_cluster.spec_of(kins[index].front()).amounts;
      order.emplace_back(-share(asked, m_sources.front().offer->made.node.allocatable), index);
    }
    std::ranges::sort(order);
    for (const auto& each : order) pack_kin(kins[each.second], each.second);
    if (!m_option.nodes.empty()) m_option.waste = 2 - share(m_asked, m_capacity);
    return std::move(m_option);
  }

 private:
  struct Source {
    const Offer* offer;
    std::deque<NodeId> spares = {};  ///< In the cluster, and still empty.
    std::int64_t taken = 0;
  };

  static double share(const std::vector<Amount>& part, const std::vector<Amount>& whole) {
    double sum = 0;
    for (const auto resource : {Symbol("cpu"), Symbol("memory")}) {
      sum += static_cast<double>(amount_of(part, resource)) /
             static_cast<double>(std::max<std::int64_t>(amount_of(whole, resource), 1));
    }
    return sum;
  }

  static void add_up(std::vector<Amount>& total, const std::vector<Amount>& more) {
    for (auto& each : total) each.amount = std::min(each.amount + amount_of(more, each.resource), INT64_MAX / 2);
  }

  static bool may_take(const Source& source, std::size_t kin) {
    const auto& fit = source.offer->fits[kin];
    return fit.reasons.empty() || fit.may_change;
  }

  bool takes(NodeId node, PodId pod) { return !m_scheduler.cycle_for(pod).first_failure(node); }

  void pack_kin(const Kin& pods, std::size_t kin) {
    if (std::ranges::none_of(m_sources, [&](const Source& source) { return may_take(source, kin); })) return;
    const auto& spec = m_cluster.spec_of(pods.front());
    for (const auto pod : pods) {
      // But for spread, a node that turns down one of the kin turns down the rest.
      if (pod == pods.front() || m_counts_empty_nodes) m_cursor = 0;
      auto& cycle = m_scheduler.cycle_for(pod);
      while (m_cursor < m_used.size() && cycle.first_failure(m_used[m_cursor])) ++m_cursor;
      if (m_cursor == m_used.size() && !open_node(pod, kin)) return;
      m_cluster.update_pod(pod, [&](Pod& placed) { placed.node = m_used[m_cursor]; });
      add_up(m_asked, spec.amounts);
    }
  }

  /// In the zone that has got the fewest so far.
  bool open_node(PodId pod, std::size_t kin) {
    std::ranges::stable_sort(m_sources, {}, &Source::taken);
    for (auto& source : m_sources) {
      auto& grown = m_grown[source.offer->group];
      if (!may_take(source, kin) || grown >= source.offer->group->room().value_or(0)) continue;
      // A new node costs the scheduler all its indexes, so they come in growing batches where empty ones do no harm.
      const auto batch = m_counts_empty_nodes ? 1 : std::clamp<std::int64_t>(source.taken, 1, 128);
      for (auto left = source.spares.empty() ? batch : 0; left > 0; --left)
        source.spares.push_back(add_trial_node(m_cluster, m_namer.next(*source.offer)));
      if (!takes(source.spares.front(), pod)) continue;
      m_used.push_back(source.spares.front());
      source.spares.pop_front();
      ++source.taken;
      ++grown;
      m_option.nodes.push_back(source.offer);
      add_up(m_capacity, source.offer->made.node.capacity);
      return true;
    }
    return false;
  }

  Cluster& m_cluster;
  Cluster::Fork m_fork;
  Scheduler m_scheduler;
  Namer m_namer;
  std::vector<Source> m_sources;
  std::map<const NodeGroup*, std::int64_t> m_grown;
  std::vector<NodeId> m_used;
  std::size_t m_cursor = 0;
  bool m_counts_empty_nodes = false;
  std::vector<Amount> m_asked = {{Symbol("cpu")}, {Symbol("memory")}};
  std::vector<Amount> m_capacity = m_asked;
  GroupOption m_option;
};

/// The least wasteful pool's nodes. The simulation comes back with the pods that are left.
std::vector<PlannedNode> best_option(const Context& context, std::span<const Offer> offers, std::span<const Kin> kins) {
  std::map<std::string, std::vector<const Offer*>> pools;
  for (const auto& offer : offers) {
    const auto& group = *offer.group;
    if (!group.is_guessed && group.room().value_or(0) > 0)
      pools[group.pool.empty() || group.settings ? group.name : group.pool.str()].push_back(&offer);
  }
  GroupOption best;
  for (const auto& pool : pools) {
    auto option = Packer(context, pool.second).pack(kins);
    if (!option.nodes.empty() && (best.nodes.empty() || option.waste < best.waste - 1e-9)) best = std::move(option);
  }
  Namer namer(context.cluster);
  std::vector<PlannedNode> nodes;
  nodes.reserve(best.nodes.size());
  for (const auto* offer : best.nodes) nodes.push_back(namer.next(*offer));
  return nodes;
}

/// Upstream's reason for not looking at the group at all, and podfit's words for it. Empty if it may grow.
std::pair<std::string, std::string> why_skipped(const NodeGroup& group) {
  if (!group.is_healthy) return {"not ready for scale-up", "it is unhealthy, with too many nodes that are not ready"};
  if (group.is_backed_off) {
    return {"in backoff after failed scale-up", "it is in backoff after a failed scale-up" +
                                                    (group.error_code.empty() ? "" : " (" + group.error_code + ')')};
  }
  if (group.room() != 0) return {};
  return {"max node group size reached", "it is at its maximum of " + counted(group.max_size.value_or(0), "node")};
}

/// What is known of a group with no template: a pod that selects another pool does not go there.
Fit fit_by_name(const NodeGroup& group, const PodSpec& spec) {
  for (const auto& each : spec.node_selector.requirements) {
    if (each.key == group.pool_key && !group.pool.empty() && !each.matches(&group.pool))
      return {{"node(s) didn't match Pod's node affinity/selector"}, "the pod selects " + each.str()};
  }
  return {};
}

std::string what_is_unknown(const NodeGroup& group) {
  if (group.size > 0 && (group.is_guessed || group.templates.empty()))
    return fmt::format("podfit cannot tell which nodes are those of the node group {}", group.name);
  if (group.templates.empty())
    return fmt::format("the node group {} is empty, and podfit has no template for it", group.name);
  return fmt::format("the maximum size of the node group {} is not known", group.name);
}

Answer explain(const std::vector<NodeGroup>& groups, std::span<const Offer> offers, std::size_t kin,
               const PodSpec& spec) {
  Answer answer{.autoscaler = std::string(k_cluster_autoscaler)};
  std::map<std::string, int> counts;
  std::vector<std::string> unknowns;
  for (const auto& group : groups) {
    std::optional<Fit> found;
    for (const auto& offer : offers) {
      if (offer.group == &group && (!found || offer.fits[kin].reasons.empty())) found = offer.fits[kin];
    }
    const auto fit = found.value_or(fit_by_name(group, spec));
    const auto misfit = "a new node would not take the pod: " + fit.detail;
    auto [reason, text] = why_skipped(group);
    if (!reason.empty()) {
      ++counts[reason];
      if (!fit.reasons.empty()) text += ", and " + misfit;
      if (fit.reasons.empty() && found && reason.starts_with("max") && answer.help.empty())
        answer.help = fmt::format("raise the maximum size of the node group {}", group.name);
    } else if (fit.reasons.empty()) {
      text = unknowns.emplace_back(what_is_unknown(group));
    } else {
      for (const auto& each : fit.reasons) ++counts[each];
      text = misfit;
    }
    answer.pools.push_back({"group " + group.name, std::move(text)});
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [reason, count] : counts) parts.push_back(fmt::format("{} {}", count, reason));
  answer.message = "pod didn't trigger scale-up: " + join(parts, ", ");
  if (groups.empty()) unknowns.emplace_back("it shows no status, so its node groups are not known");
  if (unknowns.empty()) return answer;
  answer.is_unknown = true;
  answer.message = abridged(unknowns, 2);
  answer.help = "describe the groups under clusterAutoscaler.nodeGroups in .podfit.yaml";
  return answer;
}

class ClusterAutoscaler final : public Autoscaler {
 public:
  ClusterAutoscaler(GroupSettings settings, std::vector<GroupStatus> statuses)
      : m_settings(std::move(settings)), m_statuses(std::move(statuses)) {}

  Round provision(const Context& context, std::span<const PodId> pods) const override {
    const auto& cluster = context.cluster;
    const auto expendable = std::make_shared<const Answer>(
        Answer{.autoscaler = std::string(k_cluster_autoscaler),
               .message = fmt::format("it adds no node for a pod whose priority is below {}", k_lowest_priority)});
    Round round;
    std::vector<Kin> kins;
    std::map<std::pair<ShapeId, std::vector<Symbol>>, std::size_t> places;
    for (const auto pod : pods) {
      if (cluster.spec_of(pod).priority < k_lowest_priority) {
        round.unhelped[pod] = expendable;
        continue;
      }
      const auto [place, is_new] = places.try_emplace({cluster.pod(pod).shape, cluster.pod(pod).claims}, kins.size());
      (is_new ? kins.emplace_back() : kins[place->second]).push_back(pod);
    }
    // No node helps a pod that is turned down before any is looked at, such as one whose claim does not exist.
    Scheduler scheduler(cluster, context.scheduler);
    std::erase_if(kins, [&](const Kin& kin) { return scheduler.cycle_for(kin.front()).rejection().has_value(); });
    if (kins.empty()) return round;
    const auto groups = find_node_groups(cluster, m_settings, m_statuses);
    const auto offers = find_offers(context, groups, kins);
    round.nodes = best_option(context, offers, kins);
    for (std::size_t kin = 0; kin < kins.size() && round.nodes.empty(); ++kin) {
      const auto answer = std::make_shared<const Answer>(explain(groups, offers, kin, cluster.spec_of(kins[kin][0])));
      for (const auto pod : kins[kin]) round.unhelped[pod] = answer;
    }
    return round;
  }

  std::optional<Ceiling> ceiling_of(const Context& context, Symbol pool) const override {
    std::map<Symbol, double> totals;
    const auto add = [&](const Node& node, std::int64_t count) {
      for (const auto& each : node.allocatable)
        totals[each.resource] += static_cast<double>(each.amount) * static_cast<double>(count);
    };
    for (const auto& group : find_node_groups(context.cluster, m_settings, m_statuses)) {
      const auto room = group.room().value_or(0);
      if (group.pool == pool && room > 0 && !group.is_guessed && !group.templates.empty())
        add(group.templates.front().node, room);
    }
    if (totals.empty()) return std::nullopt;
    for (const auto& node : context.cluster.nodes()) {
      if (!node.is_deleted && node.pool() == pool) add(node, 1);
    }
    Ceiling ceiling;
    for (const auto& [resource, total] : totals)
      ceiling.amounts.push_back({resource, static_cast<std::int64_t>(std::min(total, 0x1p55))});
    return ceiling;
  }

 private:
  GroupSettings m_settings;
  std::vector<GroupStatus> m_statuses;
};

bool is_its_image(Symbol image) {
  const auto name = image.text().substr(image.text().rfind('/') + 1);
  return name.substr(0, name.find_first_of(":@")) == "cluster-autoscaler";
}

bool is_deployed(const Cluster& cluster) {
  const auto is_active = [&](PodId pod) { return cluster.pod(pod).is_active(); };
  for (ShapeId id = 0; id < cluster.shape_count(); ++id) {
    if (std::ranges::any_of(cluster.shape(id).spec->images, is_its_image) &&
        std::ranges::any_of(cluster.pods_of(id), is_active))
      return true;
  }
  return std::ranges::any_of(cluster.objects().list("Deployment", "kube-system"), [](const Value& each) {
    return each["metadata"]["name"].text().ends_with("cluster-autoscaler") &&
           each["spec"]["replicas"].integer_or(1) > 0;
  });
}

}  // namespace

std::unique_ptr<Autoscaler> cluster_autoscaler(const Context& context) {
  const auto status = autoscaler_status(context.cluster);
  if (!status && !context.node_groups && !is_deployed(context.cluster)) return nullptr;
  // The settings were checked when they were read.
  return std::make_unique<ClusterAutoscaler>(GroupSettings::decode(context.node_groups).value_or(GroupSettings()),
                                             parse_status(status.text()));
}

}  // namespace podfit::autoscaler

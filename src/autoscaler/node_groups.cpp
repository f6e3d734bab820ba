#include "autoscaler/node_groups.hpp"

#include <algorithm>
#include <map>

#include "autoscaler/autoscaler.hpp"
#include "base/text.hpp"

namespace podfit::autoscaler {
namespace {

constexpr std::string_view k_zone = "topology.kubernetes.io/zone";

/// What a cloud's name for a group tells of its nodes.
struct CloudName {
  std::string_view name;
  std::string_view pool_key = {};
  std::string_view pool = {};  ///< On GKE it is `<cluster>-<pool>`, with nothing to part the two.
  std::string_view node_prefix = {};
  std::string_view zone = {};

  explicit CloudName(std::string_view whole) : name(whole.substr(whole.rfind('/') + 1)) {
    constexpr std::size_t k_uuid_size = 36;
    const auto but_last_word = [](std::string_view text) { return text.substr(0, text.rfind('-')); };
    const auto body = name.substr(name.find('-') + 1);
    if (name.starts_with("eks-") && body.size() > k_uuid_size + 1 && body[body.size() - k_uuid_size - 1] == '-') {
      pool_key = "eks.amazonaws.com/nodegroup";
      pool = body.substr(0, body.size() - k_uuid_size - 1);
    } else if (name.starts_with("aks-") && name.ends_with("-vmss")) {
      pool_key = "kubernetes.azure.com/agentpool";
      pool = but_last_word(but_last_word(body));
      node_prefix = name;
    } else if ((name.starts_with("gke-") || name.starts_with("gk3-")) && name.ends_with("-grp")) {
      pool_key = "cloud.google.com/gke-nodepool";
      pool = but_last_word(but_last_word(body));
      node_prefix = name.substr(0, name.size() - 3);
    } else if (const auto at = name.find("-nodegroup-"); name.starts_with("eksctl-") && at != k_nowhere) {
      pool_key = "alpha.eksctl.io/nodegroup-name";
      pool = name.substr(at + 11);
      pool = pool.substr(0, pool.find("-NodeGroup-"));
    }
    if (const auto at = whole.find("/zones/"); at != k_nowhere) zone = split(whole.substr(at + 7), '/').front();
  }

  bool joins_cluster_and_pool() const { return pool_key == "cloud.google.com/gke-nodepool"; }

  bool names(std::string_view candidate) const {
    if (candidate.empty()) return false;
    if (candidate == name || candidate == pool) return true;
    return joins_cluster_and_pool() && pool.ends_with('-' + std::string(candidate));
  }
};

bool is_passing(const Taint& taint) {
  constexpr std::string_view k_starts[] = {"node.kubernetes.io/not-ready",
                                           "node.kubernetes.io/unreachable",
                                           "node.kubernetes.io/unschedulable",
                                           "node.kubernetes.io/out-of-service",
                                           "node.kubernetes.io/network-unavailable",
                                           "node.kubernetes.io/memory-pressure",
                                           "node.kubernetes.io/disk-pressure",
                                           "node.kubernetes.io/pid-pressure",
                                           "node.cloudprovider.kubernetes.io/",
                                           "cloud.google.com/impending-node-termination",
                                           "ToBeDeletedByClusterAutoscaler",
                                           "DeletionCandidateOfClusterAutoscaler",
                                           "ignore-taint.cluster-autoscaler.kubernetes.io/",
                                           "startup-taint.cluster-autoscaler.kubernetes.io/",
                                           "status-taint.cluster-autoscaler.kubernetes.io/"};
  return std::ranges::any_of(k_starts, [&](std::string_view start) { return taint.key.text().starts_with(start); });
}

bool is_up(const Node& node) {
  return node.is_ready && std::ranges::none_of(node.taints, [](const Taint& taint) {
           return taint.key == "node.kubernetes.io/unreachable" || taint.key == "node.kubernetes.io/not-ready";
         });
}

/// Nodes that something else makes are in no group, whatever their labels.
bool is_of_another(const Node& node) {
  return !node.labels.value_of("karpenter.sh/nodepool").empty() ||
         node.labels.value_of("eks.amazonaws.com/compute-type") == "fargate";
}

/// Zones with several nodes, all down, while another zone has one that is up. No new node would start there.
std::set<Symbol> lost_zones(const Nodes& nodes) {
  std::map<Symbol, int> down;
  std::set<Symbol> up;
  for (const auto& node : nodes) {
    if (is_up(node) && !node.is_deleted) {
      up.insert(node.labels.value_of(k_zone));
    } else {
      ++down[node.labels.value_of(k_zone)];
    }
  }
  std::set<Symbol> lost;
  for (const auto& [zone, count] : down) {
    if (count > 1 && !zone.empty() && !up.empty() && !up.contains(zone)) lost.insert(zone);
  }
  return lost;
}

class Finder {
 public:
  Finder(const Cluster& cluster, const std::vector<GroupStatus>& statuses)
      : m_cluster(cluster), m_nodes(cluster.nodes()), m_lost_zones(lost_zones(m_nodes)) {
    for (NodeId id = 0; id < m_nodes.size(); ++id) {
      if (m_nodes[id].added_by.empty() && !is_of_another(m_nodes[id])) m_free.push_back(id);
    }
    std::ranges::sort(m_free, {}, [&](NodeId id) { return m_nodes[id].name; });
    m_real = m_free;
    for (const auto& status : statuses) m_statuses.push_back(&status);
  }

  void add(const GroupSettings::Group& settings) {
    NodeGroup group{.name = settings.name, .pool = Symbol(settings.name), .settings = settings};
    const bool has_selector = !settings.nodes.requirements.empty();
    const auto is_selected = [&](const Node& node) {
      return has_selector ? settings.nodes.matches(node.labels) : node.pool() == settings.name;
    };
    std::vector<const GroupStatus*> own;
    std::vector<CloudName> named;
    std::erase_if(m_statuses, [&](const GroupStatus* status) {
      const CloudName cloud(status->name);
      const auto pool = pool_of(cloud);
      const bool is_named = status->name == settings.name || cloud.name == settings.name ||
                            (pool.empty() ? cloud.names(settings.name) : pool == settings.name);
      const auto is_shared = [&](NodeId id) { return holds(cloud, m_nodes[id]) && is_selected(m_nodes[id]); };
      if (!is_named && std::ranges::none_of(m_free, is_shared)) return false;
      own.push_back(status);
      named.push_back(cloud);
      group.pool_key = Symbol(cloud.pool_key);
      if (cloud.name == settings.name && !pool.empty()) group.pool = pool;
      return true;
    });
    claim(group, [&](const Node& node) {
      const auto holds_it = [&](const CloudName& cloud) { return holds(cloud, node); };
      return is_selected(node) || (!has_selector && std::ranges::any_of(named, holds_it));
    });
    finish(std::move(group), own);
  }

  std::vector<NodeGroup> with_the_rest() && {
    std::vector<const GroupStatus*> untold;
    for (const auto* status : m_statuses) {
      const CloudName cloud(status->name);
      NodeGroup group{std::string(cloud.name), pool_of(cloud), Symbol(cloud.pool_key)};
      const auto is_sibling = [&](const GroupStatus* other) { return pool_of(CloudName(other->name)) == group.pool; };
      if (!group.pool.empty() && std::ranges::count_if(m_statuses, is_sibling) == 1 &&
          std::ranges::count(m_groups, group.pool.str(), &NodeGroup::name) == 0)
        group.name = group.pool.str();
      claim(group, [&](const Node& node) { return holds(cloud, node); });
      if (group.nodes.empty() && status->registered > 0) {
        untold.push_back(status);
        continue;
      }
      if (group.nodes.empty()) borrow_template(group, cloud);
      finish(std::move(group), {status});
    }
    for (const auto* status : untold) add_untold(*status, untold.size() == 1);
    std::ranges::sort(m_groups, {}, &NodeGroup::name);
    return std::move(m_groups);
  }

 private:
  /// Empty if the name does not tell. Of the pools that a GKE name may end in, it is the longest.
  Symbol pool_of(const CloudName& cloud) {
    if (!cloud.joins_cluster_and_pool()) return Symbol(cloud.pool);
    const auto [entry, is_new] = m_gke_pools.try_emplace(cloud.name);
    for (const auto id : is_new ? std::span(m_real) : std::span<NodeId>()) {
      const auto pool = m_nodes[id].labels.value_of(cloud.pool_key);
      if (m_nodes[id].name.text().starts_with(cloud.node_prefix)) return entry->second = pool;
      if (cloud.names(pool.text()) && pool.text().size() > entry->second.text().size()) entry->second = pool;
    }
    return entry->second;
  }

  bool holds(const CloudName& cloud, const Node& node) {
    if (!cloud.node_prefix.empty() && node.name.text().starts_with(cloud.node_prefix)) return true;
    if (cloud.pool_key.empty()) return node.pool() == cloud.name;
    const auto pool = pool_of(cloud);
    const auto zone = node.labels.value_of(k_zone);
    return !pool.empty() && (node.labels.value_of(cloud.pool_key) == pool || node.pool() == pool) &&
           (cloud.zone.empty() || zone.empty() || zone == cloud.zone);
  }

  template <class Predicate>
  void claim(NodeGroup& group, const Predicate& is_its) {
    std::erase_if(m_free, [&](NodeId id) {
      if (!is_its(m_nodes[id])) return false;
      group.nodes.push_back(id);
      return true;
    });
  }

  NodeTemplate template_from(NodeId id) const {
    NodeTemplate made{m_nodes[id]};
    auto& node = made.node;
    std::erase_if(node.taints, is_passing);
    node.images.clear();
    node.is_ready = true;
    node.unschedulable = node.is_deleted = node.is_protected = false;
    for (const auto pod : m_cluster.pods_on(id)) {
      if (m_cluster.shape_of(pod).owner_kind == "Node") made.static_pods.push_back(m_cluster.shape_of(pod));
    }
    return made;
  }

  /// A GKE pool has a group in each zone, and all have the same nodes.
  void borrow_template(NodeGroup& group, const CloudName& cloud) const {
    const auto twin = std::ranges::find_if(
        m_real, [&](NodeId id) { return m_nodes[id].labels.value_of(cloud.pool_key) == group.pool; });
    if (group.pool.empty() || cloud.zone.empty() || twin == m_real.end()) return;
    auto& node = group.templates.emplace_back(template_from(*twin)).node;
    for (const std::string_view key : {k_zone, {"topology.gke.io/zone"}, {"failure-domain.beta.kubernetes.io/zone"}}) {
      if (!node.labels.value_of(key).empty()) node.labels.set(Symbol(key), Symbol(cloud.zone));
    }
  }

  /// The label by which the cluster's other nodes name their pools.
  Symbol usual_pool_key() const {
    for (const auto id : m_real) {
      const auto pool = m_nodes[id].pool();
      for (const auto& [key, value] : m_nodes[id].labels.entries()) {
        Node probe;
        probe.labels.set(key, value);
        if (!pool.empty() && value == pool && (probe.pool() == pool || m_nodes[id].named_pool == pool)) return key;
      }
    }
    return {};
  }

  NodeTemplate template_from(const Node& written, const Selector& selector, const NodeGroup& group) const {
    NodeTemplate made{written};
    auto& labels = made.node.labels;
    const auto fill = [&](Symbol key, Symbol value) {
      if (!key.empty() && labels.find(key) == nullptr) labels.set(key, value);
    };
    for (const auto& each : selector.requirements) fill(each.key, each.values.front());
    fill(group.pool_key.empty() && selector.requirements.empty() ? usual_pool_key() : group.pool_key, group.pool);
    fill(Symbol("kubernetes.io/os"), Symbol("linux"));
    fill(Symbol("kubernetes.io/arch"), Symbol("amd64"));
    if (made.node.pool().empty()) made.node.named_pool = group.pool;
    return made;
  }

  /// Upstream's order: a node that is up, the provider's description, and last a node that is not.
  void find_templates(NodeGroup& group) const {
    auto models = group.nodes;
    std::ranges::stable_partition(models, [&](NodeId id) { return !m_nodes[id].unschedulable; });
    std::set<Symbol> zones;
    for (const auto id : models) {
      if (is_up(m_nodes[id]) && zones.insert(m_nodes[id].labels.value_of(k_zone)).second)
        group.templates.push_back(template_from(id));
    }
    // The group still spans a zone whose only node is down.
    for (const auto id : group.templates.empty() ? std::vector<NodeId>() : models) {
      if (zones.insert(m_nodes[id].labels.value_of(k_zone)).second) group.templates.push_back(template_from(id));
    }
    if (!group.templates.empty()) return;
    if (group.settings && group.settings->from_zero) {
      group.templates.push_back(template_from(*group.settings->from_zero, group.settings->nodes, group));
    } else if (!models.empty()) {
      group.templates.push_back(template_from(models.front()));
    }
  }

  /// A group whose name leads to no node has the nodes that are left, if nothing else can.
  void add_untold(const GroupStatus& status, bool is_alone) {
    NodeGroup group{std::string(CloudName(status.name).name)};
    std::map<std::vector<Symbol>, NodeId> kinds;
    std::set<Symbol> pools;
    for (const auto id : m_free) {
      const auto& node = m_nodes[id];
      pools.insert(node.pool());
      kinds.try_emplace(
          {node.pool(), node.labels.value_of(k_zone), node.labels.value_of("node.kubernetes.io/instance-type"),
           Symbol(node.taints.empty() ? "" : node.taints.front().str())},
          id);
    }
    group.is_guessed = !is_alone || pools.size() != 1 || std::ssize(m_free) != status.registered;
    if (group.is_guessed) {
      for (const auto& each : kinds) group.templates.push_back(template_from(each.second));
    } else {
      group.nodes = m_free;
    }
    finish(std::move(group), {&status});
  }

  /// Upstream's defaults: a group is unhealthy with more than 3 nodes unready, if those are more than 45% of it.
  void count_nodes(NodeGroup& group, std::int64_t registered) const {
    const auto unseen = std::max<std::int64_t>(registered - std::ssize(group.nodes), 0);
    const auto prefix = group.node_prefix();
    for (NodeId id = 0; id < m_nodes.size(); ++id) {
      const auto name = m_nodes[id].name.text();
      if (m_nodes[id].added_by == k_cluster_autoscaler && name.starts_with(prefix) &&
          parse_integer(name.substr(prefix.size())))
        group.nodes.push_back(id);
    }
    const auto is_present = [&](NodeId id) { return !m_nodes[id].is_deleted; };
    const auto down =
        std::ranges::count_if(group.nodes, [&](NodeId id) { return is_present(id) && !is_up(m_nodes[id]); });
    group.size = unseen + std::ranges::count_if(group.nodes, is_present);
    if (down > 3 && down * 100 > group.size * 45) group.is_healthy = false;
  }

  void finish(NodeGroup group, const std::vector<const GroupStatus*>& statuses) {
    std::int64_t registered = 0;
    for (const auto* status : statuses) {
      registered += status->registered;
      if (status->max_size) group.max_size = group.max_size.value_or(0) + *status->max_size;
      if (status->is_backed_off) group.error_code = status->error_code;
    }
    if (group.settings && group.settings->max_size) group.max_size = group.settings->max_size;
    group.is_healthy = statuses.empty() || std::ranges::any_of(statuses, &GroupStatus::is_healthy);
    group.is_backed_off = !statuses.empty() && std::ranges::all_of(statuses, &GroupStatus::is_backed_off);
    find_templates(group);
    if (!group.is_guessed && !group.templates.empty()) group.pool = group.templates.front().node.pool();
    const auto is_lost = [&](const NodeTemplate& each) {
      const auto zone = each.node.labels.value_of(k_zone);
      return m_lost_zones.contains(zone) || autoscaler::is_lost(m_cluster, zone);
    };
    if (std::erase_if(group.templates, is_lost) > 0 && group.templates.empty()) group.is_healthy = false;
    count_nodes(group, registered);
    m_groups.push_back(std::move(group));
  }

  const Cluster& m_cluster;
  const Nodes& m_nodes;
  std::set<Symbol> m_lost_zones;
  std::vector<NodeId> m_real;                  ///< Those that may be of a group, by name.
  std::vector<NodeId> m_free;                  ///< Of those, the ones that no group has yet.
  std::vector<const GroupStatus*> m_statuses;  ///< Those that no group of the settings has taken.
  std::map<std::string_view, Symbol> m_gke_pools;
  std::vector<NodeGroup> m_groups;
};

}  // namespace

std::optional<std::int64_t> NodeGroup::room() const {
  if (!is_healthy || is_backed_off) return 0;
  return max_size ? std::optional(std::max<std::int64_t>(*max_size - size, 0)) : std::nullopt;
}

Value autoscaler_status(const Cluster& cluster) {
  const auto map = cluster.objects().find("ConfigMap", "kube-system", "cluster-autoscaler-status");
  return map ? Value::string(map["data"]["status"].text()) : Value();
}

std::vector<NodeGroup> find_node_groups(const Cluster& cluster, const GroupSettings& settings,
                                        const std::vector<GroupStatus>& statuses) {
  Finder finder(cluster, statuses);
  for (const auto& group : settings.groups) finder.add(group);
  return std::move(finder).with_the_rest();
}

}  // namespace podfit::autoscaler

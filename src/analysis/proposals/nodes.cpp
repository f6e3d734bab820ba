#include <fmt/core.h>

#include <algorithm>

#include "analysis/proposal.hpp"
#include "analysis/proposals/node_pools.hpp"
#include "base/text.hpp"

namespace podfit::proposals {
namespace {

constexpr auto k_cost = "more nodes cost money, and other Pending pods may take them first";
constexpr std::int64_t k_most_nodes = 5000;

/// Whether it comes from the pods that are on the node, so that an empty node of the same kind would pass.
bool is_crowding(const Cause& cause) {
  return !cause.permanent && cause.plugin != "SchedulingGates" && cause.plugin != "VolumeBinding" &&
         cause.plugin != "VolumeRestrictions";
}

Node named(Node node, std::size_t number) {
  node.name = Symbol(fmt::format("new-{}-{}", node.pool().empty() ? "node" : node.pool().text(), number + 1));
  node.labels.set(Symbol("kubernetes.io/hostname"), node.name);
  node.images.clear();
  return node;
}

std::size_t most_needed(const Situation& situation) {
  const auto& workload = situation.workload;
  return static_cast<std::size_t>(std::clamp<std::int64_t>(workload.desired - workload.updated_pods, 1, k_most_nodes));
}

/// One node for each zone, of the same pool and size as the first.
std::vector<NodeId> models_like(NodeId first, const Blocker& blocker, const Nodes& nodes) {
  const auto& zones = nodes.topology(Symbol("topology.kubernetes.io/zone")).domain_of;
  const auto& cpus = nodes.allocatable(Symbol("cpu"));
  std::vector<NodeId> models = {first};
  for (const auto name : blocker.nodes) {
    const auto node = nodes.find(name);
    if (node == k_no_node || std::ranges::any_of(models, [&](NodeId each) { return zones[each] == zones[node]; }))
      continue;
    if (nodes[node].pool() == nodes[first].pool() && cpus[node] == cpus[first]) models.push_back(node);
  }
  return models;
}

void grow_pool(const Situation& situation, const Blocker& blocker, NodeId first, Proposals& found) {
  const auto& nodes = situation.cluster.nodes();
  const auto pool = nodes[first].pool();
  const auto where = pool.empty() ? "like " + nodes[first].name.str() : "to pool " + pool.str();
  std::vector<NewNode> models;
  for (const auto model : models_like(first, blocker, nodes)) models.push_back({nodes[model], model});
  const auto candidate = [models, where](std::size_t index) {
    Candidate grown{fmt::format("add {} {}", counted(static_cast<std::int64_t>(index) + 1, "node"), where), k_cost,
                    Invasiveness::Nodes};
    for (std::size_t number = 0; number <= index; ++number) {
      const auto& model = models[number % models.size()];
      grown.nodes.push_back({named(model.node, number), model.like});
    }
    return grown;
  };
  found.push_back({"add nodes", candidate, most_needed(situation), Proposal::Goal::NotPending});
}

/// Nodes that hold one pod each, and have what its selector and its spread ask for from `model`.
void dedicate_pool(const Situation& situation, const Node& model, Proposals& found) {
  constexpr auto k_key = "dedicated";
  const auto name = situation.manifest()["metadata"]["name"].str().substr(0, 63);
  Node node;
  node.labels = model.labels;
  node.labels.set(Symbol(k_key), Symbol(name));
  std::vector<std::string> sizes;
  for (const auto& [resource, amount] : scheduler_amounts(pod_requests(situation.workload.pod["spec"]))) {
    node.allocatable.push_back({resource, round_up(resource.text(), amount)});
    sizes.push_back(fmt::format("{} {}", spelled(resource.text(), node.allocatable.back().amount), resource.text()));
  }
  node.allocatable.push_back({Symbol("pods"), 110});
  const auto selects = set(pod_spec_path(situation) / Path{"nodeSelector", k_key}, name);
  const auto candidate = [=, slot = situation.slot](std::size_t index) {
    Candidate pool{
        fmt::format("add a pool of {} labelled {}={}, with {} free on each, and select it",
                    counted(static_cast<std::int64_t>(index) + 1, "node"), k_key, name, abridged(sizes, sizes.size())),
        "more nodes cost money, and the workload then runs nowhere else",
        Invasiveness::Pool,
        {{slot, {selects}}}};
    for (std::size_t number = 0; number <= index; ++number) pool.nodes.push_back({named(node, number)});
    return pool;
  };
  // An update may surge to twice its size, and all of it moves to the pool.
  const auto most = std::clamp<std::int64_t>(situation.workload.desired * 2, 1, k_most_nodes);
  found.push_back({"add nodes", candidate, static_cast<std::size_t>(most), Proposal::Goal::NotPending});
}

}  // namespace

void for_nodes(const Situation& situation, Proposals& found) {
  const auto& workload = situation.workload;
  const auto& nodes = situation.cluster.nodes();
  // Nobody should buy GPUs for a pod that never asked for one, and a DaemonSet only gains pods from more nodes.
  if (!injected_resources(workload.pod).empty() || situation.manifest()["kind"].text() == "DaemonSet") return;
  if (for_node_pools(situation, found)) return;
  const auto first_of = [&](const Blocker& blocker) {
    return blocker.nodes.empty() ? k_no_node : nodes.find(blocker.nodes.front());
  };
  for (const auto& blocker : workload.diagnosis.blockers) {
    if (std::ranges::all_of(blocker.causes, is_crowding) && first_of(blocker) != k_no_node)
      return grow_pool(situation, blocker, first_of(blocker), found);
  }
  const auto is_size = [](const Cause& cause) { return cause.kind == Cause::Kind::Resource || is_crowding(cause); };
  const auto is_only_tainted = [](const Blocker& blocker) {
    return std::ranges::count(blocker.causes, Cause::Kind::Taint, &Cause::kind) == std::ssize(blocker.causes);
  };
  if (std::ranges::any_of(workload.diagnosis.blockers, is_only_tainted)) return;
  for (const auto& blocker : workload.diagnosis.blockers) {
    if (std::ranges::all_of(blocker.causes, is_size) && first_of(blocker) != k_no_node)
      return dedicate_pool(situation, nodes[first_of(blocker)], found);
  }
}

}  // namespace podfit::proposals

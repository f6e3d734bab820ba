#include "analysis/capacity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "admission/quota_used.hpp"
#include "autoscaler/autoscaler.hpp"
#include "base/invoked.hpp"
#include "base/text.hpp"
#include "model/amount_limit.hpp"
#include "simulation/run.hpp"

namespace podfit {
namespace {

/// The places of the figures that every room has.
enum Basic : std::size_t { Cpu, Memory, Pods };

/// With less than this of CPU, memory or pod slots, a node has run out. It is the scheduler's own stand-in for a pod
/// that requests nothing.
constexpr std::int64_t k_small_pod[] = {100, std::int64_t{200} << 20, 1};

Finding note(std::string message, std::string help = {}) {
  return {.rule = "not-evaluated", .severity = Severity::Note, .message = std::move(message), .help = std::move(help)};
}

Result<std::vector<NodeId>> choose(const Nodes& nodes, const NodeChoice& choice) {
  const auto names_some = !(choice.nodes.empty() && choice.zones.empty() && choice.pools.empty());
  std::vector<bool> chosen(nodes.size(), !names_some);
  const auto select = [&](std::string_view kind, const std::vector<std::string>& names,
                          const auto& name_of) -> Result<> {
    for (const auto& name : names) {
      std::set<std::string> known;
      for (NodeId id = 0; id < nodes.size(); ++id) {
        const auto own = name_of(nodes[id]);
        if (own == name) chosen[id] = true;
        if (!own.empty()) known.insert(own.str());
      }
      if (known.contains(name)) continue;
      return fail(fmt::format("--{0}: the cluster has no {0} {1}; it has {2}", kind, quote(name),
                              known.empty() ? "none" : abridged(std::vector(known.begin(), known.end()), 8)));
    }
    return {};
  };
  return select("node", choice.nodes, [](const Node& node) { return node.name; })
      .and_then([&] { return select("zone", choice.zones, [](const Node& node) { return node.zone(); }); })
      .and_then([&] { return select("pool", choice.pools, [](const Node& node) { return node.pool(); }); })
      .map([&] {
        std::vector<NodeId> ids;
        for (NodeId id = 0; id < nodes.size(); ++id) {
          if (chosen[id]) ids.push_back(id);
        }
        std::ranges::sort(ids, {}, [&](NodeId id) { return nodes[id].name; });
        return ids;
      });
}

/// A resource that pods hold counts even if no node offers it any more, as when a device plugin is down.
std::vector<Symbol> resources_of(const Cluster& cluster, std::span<const NodeId> ids) {
  std::vector<Symbol> resources = {Symbol("cpu"), Symbol("memory"), Symbol("pods")};
  const auto add = [&](const std::vector<Amount>& amounts) {
    for (const auto& each : amounts) {
      if (std::ranges::count(resources, each.resource) == 0 && !each.resource.text().starts_with("attachable-volumes-"))
        resources.push_back(each.resource);
    }
  };
  for (const auto id : ids) {
    add(cluster.nodes()[id].allocatable);
    for (const auto pod : cluster.pods_on(id)) add(cluster.spec_of(pod).amounts);
  }
  std::sort(resources.begin() + Pods + 1, resources.end());
  return resources;
}

void find_stranded(NodeRoom& node) {
  auto& figures = node.room.figures;
  const auto is_out = [&](std::size_t index) { return index <= Pods && figures[index].free < k_small_pod[index]; };
  const auto out = is_out(Pods) ? Pods : (is_out(Cpu) ? Cpu : Memory);
  if (!is_out(out)) return;
  for (std::size_t i = 0; i < figures.size(); ++i) {
    auto& figure = figures[i];
    const bool counts = i <= Memory || is_extended_resource(figure.resource.text());
    if (!counts || is_out(i) || figure.free == 0) continue;
    figure.stranded = figure.free;
    node.exhausted = figures[out].resource;
  }
}

NodeRoom measure(const Cluster& cluster, NodeId id, std::span<const Symbol> resources, const MeasuredUse& use) {
  const auto& node = cluster.nodes()[id];
  const bool is_open = node.is_ready && !node.unschedulable;
  NodeRoom measured{{node.name, 1, is_open ? 0 : 1}, node.pool(), node.zone(), node.unschedulable, node.is_ready};
  for (const auto& taint : node.taints) {
    if (taint.effect != TaintEffect::PreferNoSchedule) measured.taints.push_back(taint.str());
  }
  std::map<Symbol, std::int64_t> limits;
  for (const auto pod : cluster.pods_on(id)) {
    for (const auto& [resource, amount] : scheduler_amounts(cluster.spec_of(pod).limits))
      add_amount(limits[resource], amount);
  }
  auto& figures = measured.room.figures;
  for (const auto resource : resources) {
    Figure figure{resource, amount_of(node.allocatable, resource), cluster.requested(resource)[id], limits[resource]};
    if (is_open) figure.free = std::max<std::int64_t>(figure.allocatable - figure.requested, 0);
    figures.push_back(figure);
  }
  if (const auto* used = find_in(use, node.name); used != nullptr && used->cpu && used->memory) {
    measured.room.measured_nodes = 1;
    figures[Cpu].used = used->cpu;
    figures[Memory].used = used->memory;
    for (const auto index : {Cpu, Memory}) figures[index].measured_allocatable = figures[index].allocatable;
  }
  find_stranded(measured);
  return measured;
}

void add(Room& total, const Room& more) {
  total.nodes += more.nodes;
  total.closed_nodes += more.closed_nodes;
  total.measured_nodes += more.measured_nodes;
  total.figures.resize(more.figures.size());
  for (std::size_t i = 0; i < more.figures.size(); ++i) {
    auto& sum = total.figures[i];
    const auto& figure = more.figures[i];
    sum.resource = figure.resource;
    for (const auto field : {&Figure::allocatable, &Figure::requested, &Figure::limits, &Figure::free,
                             &Figure::stranded, &Figure::measured_allocatable}) {
      add_amount(sum.*field, figure.*field);
    }
    if (figure.used) add_amount(sum.used ? *sum.used : sum.used.emplace(0), *figure.used);
  }
}

std::vector<Room> grouped(const std::vector<NodeRoom>& nodes, Symbol NodeRoom::* key) {
  std::map<Symbol, Room> groups;
  for (const auto& node : nodes) add(groups[node.*key], node.room);
  std::vector<Room> rooms;
  for (auto& [name, room] : groups) rooms.emplace_back(std::move(room)).name = name;
  std::ranges::stable_partition(rooms, [](const Room& room) { return !room.name.empty(); });
  return rooms;
}

/// For each resource, the best node that needs no toleration, and a tainted one if that has more.
std::vector<LargestPod> largest_pods(const CapacityReport& report) {
  std::vector<LargestPod> largest;
  for (std::size_t index = 0; index < report.total.figures.size(); ++index) {
    const auto resource = report.total.figures[index].resource;
    if (index > Memory && !is_extended_resource(resource.text())) continue;
    std::int64_t to_beat = 0;
    for (const bool is_tainted : {false, true}) {
      std::tuple<std::int64_t, std::int64_t, std::int64_t> most{to_beat, INT64_MAX, INT64_MAX};
      std::optional<std::size_t> best;
      for (std::size_t i = 0; i < report.nodes.size(); ++i) {
        const auto& figures = report.nodes[i].room.figures;
        const std::tuple size{figures[index].free, figures[Cpu].free, figures[Memory].free};
        const bool takes_a_pod = figures[Pods].free > 0 && figures[Cpu].free > 0 && figures[Memory].free > 0;
        if (report.nodes[i].taints.empty() == is_tainted || !takes_a_pod || size <= most) continue;
        most = size;
        best = i;
      }
      if (best) largest.push_back({resource, *best});
      to_beat = std::get<0>(most);
    }
  }
  return largest;
}

std::vector<QuotaRoom> quota_rooms(Cluster& cluster) {
  std::vector<QuotaRoom> rooms;
  for (const auto& quota : cluster.objects().list_everywhere("ResourceQuota")) {
    auto used = quota_used(cluster, quota);
    for (const auto& [key, hard] : resource_list(quota["spec"]["hard"]))
      rooms.push_back({quota["metadata"]["namespace"].str(), quota["metadata"]["name"].str(), key, hard, used[key]});
  }
  return rooms;
}

void count_pending(const Cluster& cluster, CapacityReport& report) {
  for (PodId id = 0; id < cluster.pod_count(); ++id) {
    if (!cluster.pod(id).is_unplaced()) continue;
    ++report.pending_pods;
    for (const auto& [resource, amount] : cluster.spec_of(id).amounts) {
      if (resource != "pods") add_amount(report.pending_requests[resource], amount);
    }
  }
}

void note_strangers(const Cluster& cluster, const MeasuredUse& use, CheckResult& result) {
  std::vector<std::string> names;
  for (const auto& entry : use) {
    if (cluster.nodes().find(entry.first) == k_no_node) names.push_back(entry.first.str());
  }
  if (!names.empty())
    result.findings.push_back(note("measurements of nodes that the cluster lacks are left out: " + abridged(names)));
}

std::string conclusion_of(const Room& total) {
  std::vector<std::string> shares;
  for (std::size_t i = 0; i < total.figures.size(); ++i) {
    const auto& figure = total.figures[i];
    if (figure.allocatable == 0 || (i > Memory && !is_extended_resource(figure.resource.text()))) continue;
    const auto percent = static_cast<double>(figure.requested) * 100 / static_cast<double>(figure.allocatable);
    shares.push_back(fmt::format("{}% of {}", static_cast<std::int64_t>(percent), figure.resource.text()));
  }
  auto text = counted(total.nodes, "node");
  if (total.closed_nodes > 0) text += fmt::format(" ({} cordoned or not ready)", total.closed_nodes);
  return text +
         (shares.empty() ? ", with nothing allocatable" : fmt::format(", with {} requested", abridged(shares, 5)));
}

}  // namespace

MeasuredUse measured_use(const Cluster& cluster) {
  MeasuredUse use;
  for (const auto& metrics : cluster.objects().list_everywhere("NodeMetrics.metrics.k8s.io")) {
    const auto read = [&](std::string_view resource) -> std::optional<std::int64_t> {
      const auto quantity = Quantity::parse(metrics["usage"][resource].text());
      if (!quantity || quantity->is_negative()) return std::nullopt;
      return scheduler_amount(resource, *quantity);
    };
    use[Symbol(metrics["metadata"]["name"].text())] = {read("cpu"), read("memory")};
  }
  return use;
}

Result<> require_nodes_and_pods(const Cluster& cluster, CheckResult& result) {
  for (const auto* kind : {"Node", "Pod"}) {
    if (!cluster.coverage().hides(kind)) continue;
    return fail(
        fmt::format("the account may not list all {}s, so free room is not known; the ClusterRole in "
                    "deploy/rbac/read-only.yaml allows it",
                    lowercase(kind)));
  }
  if (cluster.nodes().size() == 0)
    return fail("the cluster has no nodes, so it has no capacity to report; a snapshot must hold its nodes and pods");
  if (!cluster.saw("Pod")) {
    result.has_unknowns = true;
    result.findings.push_back(note("the snapshot holds no pods, so these figures are those of empty nodes",
                                   "if the cluster has pods, save them too: " + own_command("snapshot FILE")));
  }
  return {};
}

Result<CheckResult> survey_capacity(Cluster& cluster, const SimulationSettings& settings, const MeasuredUse& use,
                                    const NodeChoice& choice) {
  CheckResult result;
  result.question = CheckResult::Question::Capacity;
  const auto ids = require_nodes_and_pods(cluster, result).and_then([&] { return choose(cluster.nodes(), choice); });
  if (!ids) return fail(ids.error());

  CapacityReport report;
  const auto resources = resources_of(cluster, *ids);
  for (const auto id : *ids) add(report.total, report.nodes.emplace_back(measure(cluster, id, resources, use)).room);
  report.pools = grouped(report.nodes, &NodeRoom::pool);
  report.zones = grouped(report.nodes, &NodeRoom::zone);
  for (auto& pool : report.pools) {
    if (auto ceiling = autoscaler::ceiling_of(autoscaler_context(cluster, settings), pool.name))
      pool.ceiling = std::move(ceiling->amounts);
  }
  report.largest = largest_pods(report);
  report.quotas = quota_rooms(cluster);
  count_pending(cluster, report);
  note_strangers(cluster, use, result);
  result.conclusion = conclusion_of(report.total);
  if (!cluster.saw("Pod")) result.conclusion += ", if they are empty";
  result.capacity = std::make_shared<const CapacityReport>(std::move(report));
  return result;
}

}  // namespace podfit

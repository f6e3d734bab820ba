// The page's data about nodes. A large cluster's names are many, so what several targets or pods share is kept once.

#include <algorithm>
#include <map>
#include <unordered_map>

#include "analysis/capacity.hpp"
#include "analysis/node_map.hpp"
#include "model/kinds.hpp"
#include "report/html/page_data.hpp"
#include "report/json_parts.hpp"

namespace podfit {
namespace {

/// What is usual is left out.
Value state_json(const NodeState& node) {
  std::vector<Member> resources;
  resources.reserve(node.allocatable.size());
  for (const auto& [resource, amount] : node.allocatable) {
    resources.push_back(
        {resource.str(), Value::array({Value::integer(node.requested[resources.size()]), Value::integer(amount)})});
  }
  std::vector<Member> members = {{"name", Value::string(node.name.text())},
                                 {"resources", Value::object(std::move(resources))}};
  for (const auto& [key, name] : {std::pair("pool", node.pool), {"zone", node.zone}, {"addedBy", node.added_by}}) {
    if (!name.empty()) members.push_back({key, Value::string(name.text())});
  }
  if (node.is_cordoned) members.push_back({"cordoned", Value::boolean(true)});
  if (!node.is_ready) members.push_back({"notReady", Value::boolean(true)});
  if (!node.taints.empty())
    members.push_back({"taints", array_of(node.taints, [](const Taint& taint) { return Value::string(taint.str()); })});
  return Value::object(std::move(members));
}

class NodeTables {
 public:
  void add_map(const NodeMap& map) {
    if (map.nodes.empty() && map.changed.empty()) return;
    auto cluster = std::ranges::find_if(m_clusters, [&](const auto* each) { return *each == map.nodes; });
    if (cluster == m_clusters.end()) cluster = m_clusters.insert(cluster, &map.nodes);
    m_maps.push_back(Value::object({{"target", text_or_null(map.target)},
                                    {"cluster", Value::integer(cluster - m_clusters.begin())},
                                    {"showsPods", Value::boolean(map.shows_pods)},
                                    {"changed", array_of(map.changed, state_json)}}));
  }

  /// `pod` says which of the workload's pods it is about.
  void add_grid(const ObjectName& workload, std::string_view target, std::string_view pod, const Diagnosis& diagnosis) {
    if (diagnosis.blockers.empty()) return;
    const auto cause_json = [](const Cause& cause) {
      return Value::object({{"plugin", Value::string(cause.plugin)},
                            {"resource", text_or_null(cause.resource.text())},
                            {"detail", Value::string(cause.detail)}});
    };
    const auto row_json = [&](const Blocker& blocker) {
      return Value::object({{"nearest", Value::string(blocker.nodes.front().text())},
                            {"nodes", count_json(list_of(blocker.nodes))},
                            {"permanent", Value::boolean(blocker.is_permanent())},
                            {"causes", array_of(blocker.causes, cause_json)}});
    };
    m_grids.push_back(Value::object({{"workload", Value::string(workload.str())},
                                     {"target", text_or_null(target)},
                                     {"pod", Value::string(pod)},
                                     {"message", Value::string(diagnosis.message)},
                                     {"remarks", array_of(diagnosis.remarks, Value::string)},
                                     {"rows", array_of(diagnosis.blockers, row_json)}}));
  }

  Value json() const {
    return Value::object(
        {{"clusters", array_of(m_clusters, [](const auto* nodes) { return array_of(*nodes, state_json); })},
         {"maps", Value::array(m_maps)},
         {"grids", Value::array(m_grids)},
         {"nodeNames", Value::array(m_names)},
         {"nodeLists", Value::array(m_lists)}});
  }

 private:
  std::size_t list_of(std::span<const Symbol> nodes) {
    std::vector<std::size_t> places;
    places.reserve(nodes.size());
    for (const auto node : nodes) {
      const auto [entry, is_new] = m_name_places.try_emplace(node, m_names.size());
      if (is_new) m_names.push_back(Value::string(node.text()));
      places.push_back(entry->second);
    }
    std::ranges::sort(places);
    const auto [entry, is_new] = m_list_places.try_emplace(std::move(places), m_lists.size());
    if (is_new) m_lists.push_back(array_of(entry->first, count_json));
    return entry->second;
  }

  std::vector<const std::vector<NodeState>*> m_clusters;
  std::vector<Value> m_maps;
  std::vector<Value> m_grids;
  std::vector<Value> m_names;
  std::vector<Value> m_lists;
  std::unordered_map<Symbol, std::size_t> m_name_places;
  std::map<std::vector<std::size_t>, std::size_t> m_list_places;
};

}  // namespace

Value page_nodes(const CheckResult& result) {
  NodeTables tables;
  for (const auto& map : result.node_maps) tables.add_map(*map);
  const auto targets = target_names(result);
  for (std::size_t slot = 0; slot < result.outcomes.size(); ++slot) {
    const auto& [applied, workload] = result.outcomes[slot];
    if (!workload) continue;
    const bool is_helped = workload->diagnosis.blockers.empty() && workload->unscaled;
    tables.add_grid(name_of(applied.manifest), targets[slot], is_helped ? "unscaled" : "stuck",
                    is_helped ? *workload->unscaled : workload->diagnosis);
  }
  if (result.capacity) {
    for (const auto& fit : result.capacity->fits) tables.add_grid(fit.workload, {}, "next", fit.diagnosis);
  }
  return tables.json();
}

}  // namespace podfit

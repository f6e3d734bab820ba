#include "analysis/proposals/node_pools.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/placement_edits.hpp"
#include "autoscaler/karpenter_fit.hpp"
#include "base/text.hpp"

namespace podfit::proposals {
namespace {

using autoscaler::NodePool;
using autoscaler::NodeShape;
using autoscaler::Requirements;

constexpr std::int64_t k_most_pool_nodes = 5000;
constexpr std::size_t k_most_sizes = 6;

/// The pools as they are once the change is applied.
std::vector<NodePool> pools_of(const Situation& situation) {
  auto pools = autoscaler::node_pools(situation.cluster);
  for (const auto& object : situation.objects) {
    if (qualified_kind(object["apiVersion"].text(), object["kind"].text()) != autoscaler::k_node_pool_kind) continue;
    auto pool = autoscaler::node_pool(situation.cluster, object);
    std::erase_if(pools, [&](const NodePool& each) { return each.name == pool.name; });
    pools.push_back(std::move(pool));
  }
  std::erase_if(pools, [](const NodePool& pool) { return !pool.why_unused.empty(); });
  return pools;
}

/// The smallest first, one of each size. DaemonSets are left to the simulation.
std::vector<NodeShape> shapes_for(const Situation& situation, const NodePool& pool, const PodSpec& spec,
                                  const Requirements& requirements) {
  const autoscaler::Overhead none;
  std::vector<NodeShape> found;
  for (auto& shape : autoscaler::node_shapes(situation.cluster, pool).all) {
    const auto is_no_larger = [&](const NodeShape& other) {
      return autoscaler::Option{&other, &none}.holds(shape.allocatable);
    };
    if (found.size() < k_most_sizes && shape.meets(requirements) == NodeShape::Match::Yes &&
        autoscaler::Option{&shape, &none}.holds(spec.amounts) && std::ranges::none_of(found, is_no_larger))
      found.push_back(std::move(shape));
  }
  return found;
}

/// Each candidate makes room for one more node. False if the limits are not what stops the pod.
bool raise_limits(const Situation& situation, const NodePool& pool, const PodSpec& spec, Requirements wanted,
                  Proposals& found) {
  if (autoscaler::untolerated_taint(pool, spec) != nullptr || !pool.requirements.conflict_with(wanted).empty())
    return false;
  wanted.add(pool.requirements);
  const auto shapes = shapes_for(situation, pool, spec, wanted);
  if (shapes.empty() || pool.limits.empty()) return false;
  Candidate blank{{}, "more nodes cost money, and a limit is there to cap that", Invasiveness::Nodes};
  edit_policy(situation, pool.object, {}, blank);
  const auto candidate = [blank, pool, capacity = shapes.front().capacity](std::size_t index) {
    auto raised = blank;
    auto& edits = raised.edits.empty() ? raised.live_edits.front().edits : raised.edits.front().edits;
    std::vector<std::string> parts;
    for (const auto& [resource, limit] : pool.limits) {
      const auto used = limit - amount_of(pool.remaining, resource);
      const auto needed =
          used + (autoscaler::share_of_limit(capacity, resource) * static_cast<std::int64_t>(index + 1));
      if (needed <= limit) continue;
      const auto text = spelled(resource.text(), round_up(resource.text(), needed));
      edits.push_back(set({"spec", "limits", resource.str()}, text));
      parts.push_back(fmt::format("{} {}", text, resource.text()));
    }
    raised.title =
        fmt::format("raise the limits of NodePool {} to {}", pool.name.text(), abridged(parts, parts.size()));
    return raised;
  };
  // Other workloads of the change may take their share of the pool first.
  std::int64_t pods = 0;
  for (const auto& each : situation.unedited) pods += each.workload ? each.workload->desired : 0;
  const auto most = static_cast<std::size_t>(std::clamp<std::int64_t>(2 * pods, 1, k_most_pool_nodes));
  const auto raises = [&](std::size_t index) { return !candidate(index).title.ends_with(' '); };
  if (!raises(most - 1)) return false;
  std::size_t first = 0;
  while (!raises(first)) ++first;
  found.push_back({"raise the limits of " + pool.name.str(),
                   [=](std::size_t index) { return candidate(first + index); }, most - first,
                   Proposal::Goal::NotPending});
  return true;
}

Value requirement(Symbol key, const std::vector<std::string>& values) {
  auto list = Value::array();
  for (const auto& value : values) list = list.appended(Value::string(value));
  return Value::object({{"key", Value::string(key.text())}, {"operator", Value::string("In")}, {"values", list}});
}

/// A pool for the workload alone, with `model`'s node class. It is pinned to known types, so that it can be verified.
bool add_pool(const Situation& situation, const NodePool& model, const PodSpec& spec, Requirements wanted,
              Proposals& found) {
  const auto& keys = autoscaler::label_keys();
  auto name = situation.manifest()["metadata"]["name"].str().substr(0, 50);
  while (name.ends_with('-') || name.ends_with('.')) name.pop_back();
  while (situation.cluster.objects().find(autoscaler::k_node_pool_kind, {}, name) || model.name == name)
    name += "-pool";
  const Taint taint{Symbol("dedicated"), Symbol(name)};
  if (!wanted.of(taint.key).has(taint.value) || !wanted.of(keys.pool).has(taint.value)) return false;
  auto labels = Value::object({{taint.key.str(), Value::string(name)}});
  for (const auto& [key, allowed] : wanted.entries()) {
    const auto value = allowed.pick();
    if (!value || autoscaler::is_well_known_label(key) || key == taint.key) continue;
    // Karpenter refuses a pool that sets labels of Kubernetes' or EKS' own.
    const auto domain = split(key.text(), '/').front();
    if (domain.ends_with("kubernetes.io") || domain.ends_with("k8s.io") || domain == "eks.amazonaws.com") return false;
    labels = labels.with(key.text(), Value::string(value->text()));
  }
  // Images are seldom built for every architecture.
  if (!wanted.entries().contains(keys.arch))
    wanted.add(keys.arch, autoscaler::Allowed::only(model.requirements.of(keys.arch).pick().value_or(Symbol("amd64"))));
  const auto shapes = shapes_for(situation, model, spec, wanted);
  if (shapes.empty()) return false;

  const auto taints = Value::array({Value::object({{"key", Value::string(taint.key.text())},
                                                   {"value", Value::string(name)},
                                                   {"effect", Value::string("NoSchedule")}})});
  const auto capacity_type =
      requirement(keys.capacity_type, {wanted.of(keys.capacity_type).has(Symbol("on-demand")) ? "on-demand" : "spot"});
  const auto pool =
      Value::object({{"apiVersion", Value::string("karpenter.sh/v1")}, {"kind", Value::string("NodePool")}})
          .with({"metadata", "name"}, Value::string(name))
          .with({"spec", "template", "metadata", "labels"}, labels)
          .with({"spec", "template", "spec", "nodeClassRef"}, model.object["spec"]["template"]["spec"]["nodeClassRef"])
          .with({"spec", "template", "spec", "taints"}, taints);
  const std::vector<Edit> edits = {
      set(pod_spec_path(situation) / Path{"nodeSelector", taint.key.str()}, name),
      {Edit::Kind::Append, pod_spec_path(situation) / Path{"tolerations"}, toleration_for(taint)}};
  const auto candidate = [=, slot = situation.slot](std::size_t index) {
    const auto type = shapes[index].name.str();
    const auto requirements = Value::array({requirement(keys.type, {type}), capacity_type});
    return Candidate{.title = fmt::format("add a NodePool {} of {} nodes, and select it", name, type),
                     .risk = "more nodes cost money, and the workload then runs nowhere else",
                     .invasiveness = Invasiveness::Pool,
                     .edits = {{slot, edits}},
                     .created = {pool.with({"spec", "template", "spec", "requirements"}, requirements)}};
  };
  found.push_back({"add a NodePool", candidate, shapes.size(), Proposal::Goal::NotPending});
  return true;
}

}  // namespace

bool for_node_pools(const Situation& situation, Proposals& found) {
  const auto& workload = situation.workload;
  if (workload.verdict != Verdict::Pending || workload.answers.empty() || !workload.pod) return false;
  const auto spec = PodSpec::decode(workload.pod);
  Requirements wanted;
  wanted.add(spec.node_selector.requirements);
  if (!spec.required_nodes.terms.empty()) wanted.add(spec.required_nodes.terms.front().labels);
  const auto pools = pools_of(situation);
  const auto raises = [&](const NodePool& pool) { return raise_limits(situation, pool, spec, wanted, found); };
  const auto adds = [&](const NodePool& pool) { return add_pool(situation, pool, spec, wanted, found); };
  return std::ranges::any_of(pools, raises) || std::ranges::any_of(pools, adds);
}

}  // namespace podfit::proposals

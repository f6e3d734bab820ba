#include "autoscaler/karpenter_fit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"

namespace podfit::autoscaler {
namespace {

Symbol aws_key(std::string_view name) { return Symbol("karpenter.k8s.aws/instance-" + std::string(name)); }

void add_pod_to(ResourceList& total, const PodSpec& spec) {
  add_to(total, spec.requests);
  total["pods"] += Quantity::of(1);
}

/// Which of Karpenter's three tests some instance type passed, alone or in pairs. Its zones are among its requirements.
struct Findings {
  bool meets = false;
  bool fits = false;
  bool is_offered = false;
  bool fits_and_is_offered = false;

  std::string_view sentence() const {
    if (!meets && !fits && !is_offered)
      return "no instance type met the scheduling requirements or had enough resources or had a required offering";
    if (!meets && !fits) return "no instance type met the scheduling requirements or had enough resources";
    if (!meets && !is_offered) return "no instance type met the scheduling requirements or had a required offering";
    if (!meets) return "no instance type met all requirements";
    if (!fits) return "no instance type has enough resources";
    if (fits_and_is_offered)
      return "no instance type which had enough resources and the required offering met the scheduling requirements";
    return "no instance type which met the scheduling requirements and the required offering had the required "
           "resources";
  }
};

/// Every EC2 type with a GPU is in a family that starts with g or p.
bool may_have_gpu(const Requirements& requirements) {
  const auto is_gpu_name = [](Symbol name) { return name.text().starts_with('g') || name.text().starts_with('p'); };
  const auto& categories = requirements.of(aws_key("category"));
  for (const auto key : {label_keys().type, aws_key("family"), aws_key("category")}) {
    const auto& allowed = requirements.of(key);
    if (!allowed.is_complement && std::ranges::none_of(allowed.values, is_gpu_name)) return false;
  }
  const auto& count = requirements.of(aws_key("gpu-count"));
  return (count.is_complement || !count.values.empty()) &&
         (categories.has(Symbol("g")) || categories.has(Symbol("p")) || categories.has(Symbol("gr")));
}

/// The most that a numeric label may be.
std::int64_t upper_bound_of(const Allowed& allowed) {
  if (allowed.is_complement) return allowed.most.value_or(INT64_MAX);
  std::int64_t most = 0;
  for (const auto value : allowed.values) most = std::max(most, parse_integer(value.text()).value_or(0));
  return most;
}

std::string amount_with_name(Symbol resource, std::int64_t amount) {
  return fmt::format("{} {}", readable_amount(resource.text(), amount), resource.text());
}

}  // namespace

Overheads::Overheads(const Context& context) : m_daemons(context) {
  Requirements selected;
  for (const auto& daemon_set : context.cluster.objects().list_everywhere("DaemonSet")) {
    const auto& spec = daemon_set["spec"]["template"]["spec"];
    selected.add(Selector::from_map(spec["nodeSelector"]).requirements);
    const auto& required = spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
    for (const auto& term : NodeSelector::decode(required).terms) selected.add(term.labels);
  }
  for (ShapeId id = 0; id < context.cluster.shape_count(); ++id) {
    if (const auto& shape = context.cluster.shape(id); shape.owner_kind == "DaemonSet")
      selected.add(shape.spec->node_selector.requirements);
  }
  for (const auto& entry : selected.entries()) m_selected_keys.push_back(entry.first);
}

const Overhead& Overheads::of(const NodePool& pool, const Labels& labels, const NodeShape* shape) {
  std::vector<Symbol> signature = {pool.name};
  for (const auto key : m_selected_keys) {
    const auto* value = shape != nullptr ? shape->labels.find(key) : nullptr;
    if (value == nullptr) value = labels.find(key);
    if (value != nullptr) signature.insert(signature.end(), {key, *value});
  }
  const auto [entry, is_new] = m_known.try_emplace(std::move(signature));
  auto& overhead = entry->second;
  if (is_new) {
    auto node = node_for(pool, labels, shape);
    node.name = Symbol(pool.name.str() + "-new");
    overhead.pods = m_daemons.on(node);
    for (const auto& pod : overhead.pods) add_pod_to(overhead.requests, *pod.spec);
    overhead.amounts = scheduler_amounts(overhead.requests);
  }
  return overhead;
}

bool Option::holds(const std::vector<Amount>& requests) const {
  const auto has_room = [&](const Amount& each) {
    return amount_of(requests, each.resource) + amount_of(overhead->amounts, each.resource) <=
           amount_of(shape->allocatable, each.resource);
  };
  return std::ranges::all_of(requests, has_room) && std::ranges::all_of(overhead->amounts, has_room);
}

bool Option::is_offered_in(const Labels& zone) const {
  if (shape->zones.empty()) return true;
  const auto* name = zone.find(label_keys().zone);
  return name == nullptr || std::ranges::count(shape->zones, *name) > 0;
}

bool Option::is_within(const std::vector<Amount>& remaining) const {
  return std::ranges::all_of(
      remaining, [&](const Amount& each) { return share_of_limit(shape->capacity, each.resource) <= each.amount; });
}

PoolFit::PoolFit(const Cluster& cluster, const NodePool& pool, const NodeShapes& shapes, const PodSpec& spec,
                 const Requirements& wanted, Overheads& overheads)
    : m_cluster(cluster), m_pool(pool), m_shapes(shapes), m_spec(spec), m_requirements(pool.requirements) {
  if (const auto* taint = untolerated_taint(pool, spec)) {
    m_mismatch = {fmt::format("did not tolerate taint (taint={})", taint->str()),
                  "the pod does not tolerate its taint " + taint->str()};
    return;
  }
  if (const auto conflict = pool.requirements.conflict_with(wanted); !conflict.empty()) {
    m_mismatch = {"incompatible requirements, " + conflict,
                  "its nodes cannot have the labels that the pod selects: " + conflict};
    return;
  }
  m_requirements.add(wanted);
  for (const auto& zone : pool.zones) {
    const auto is_allowed = [&](const Labels::Entry& label) {
      return m_requirements.of(label.first).has(label.second);
    };
    if (std::ranges::all_of(zone.entries(), is_allowed)) m_zones.push_back(&zone);
  }
  const auto labels = labels_for(m_requirements, m_zones.empty() ? Labels() : *m_zones.front());
  for (const auto& shape : shapes.all) {
    if (shape.meets(pool.requirements) == NodeShape::Match::No) continue;
    const Option option{&shape, &overheads.of(pool, labels, &shape)};
    m_of_pool.push_back(option);
    if (!option.holds(spec.amounts) ||
        std::ranges::none_of(m_zones, [&](const Labels* zone) { return option.is_offered_in(*zone); }))
      continue;
    const auto match = shape.meets(m_requirements);
    if (match == NodeShape::Match::Yes) m_suitable.push_back(option);
    m_is_doubtful = m_is_doubtful || match == NodeShape::Match::Maybe;
  }
  m_overhead = m_of_pool.empty() ? &overheads.of(pool, labels, nullptr) : m_of_pool.front().overhead;
}

std::vector<Option> PoolFit::options() const {
  auto options = m_suitable;
  if (!m_pool.remaining.empty())
    std::erase_if(options, [&](const Option& each) { return !each.is_within(m_pool.remaining); });
  if (!lacking_min_values(m_requirements, options).empty()) options.clear();
  return options;
}

/// Whether the requirements allow a type whose shape is not known.
bool PoolFit::may_have_other_shapes() const {
  if (m_pool.provider == NodePool::Provider::AutoMode) return true;
  if (m_shapes.is_complete) return false;
  const auto is_known = [&](Symbol name) { return std::ranges::count(m_shapes.all, name, &NodeShape::name) > 0; };
  if (const auto& types = m_requirements.of(label_keys().type); !types.is_complement)
    return !std::ranges::all_of(types.values, is_known);
  const auto& families = m_requirements.of(aws_key("family"));
  const auto& sizes = m_requirements.of(aws_key("size"));
  if (families.is_complement || sizes.is_complement) return true;
  return std::ranges::any_of(families.values, [&](Symbol family) {
    return !std::ranges::all_of(sizes.values,
                                [&](Symbol size) { return is_known(Symbol(family.str() + '.' + size.str())); });
  });
}

/// A request that no EC2 type of the pool can meet, whichever there are.
PoolRefusal PoolFit::beyond_any_shape() const {
  if (m_pool.provider != NodePool::Provider::Aws) return {};
  const auto overlays = node_overlays(m_cluster);
  const auto message = "no instance type has enough resources, " + totals();
  for (const auto& [resource, amount] : m_spec.amounts) {
    const auto name = resource.text();
    const auto adds_it = [&](const Value& overlay) { return static_cast<bool>(overlay["spec"]["capacity"][name]); };
    const auto has_it = [&](const NodeShape& shape) { return amount_of(shape.capacity, Symbol(name)) > 0; };
    if (std::ranges::any_of(overlays, adds_it)) continue;
    if (!is_ec2_resource(resource) && std::ranges::none_of(m_shapes.all, has_it))
      return {message, fmt::format("Karpenter knows no instance type with {}; a NodeOverlay can declare it", name)};
    if (m_shapes.is_complete) continue;
    if (name.ends_with(".com/gpu") && !may_have_gpu(m_requirements))
      return {message, "its requirements allow no instance type with a GPU"};
    const std::int64_t unit = name == "cpu" ? 1000 : (name == "memory" ? std::int64_t{1} << 20 : 0);
    const auto most = upper_bound_of(m_requirements.of(aws_key(name)));
    if (unit > 0 && amount / unit >= most)
      return {message, "its requirements allow no instance type with more than " +
                           amount_with_name(resource, std::max<std::int64_t>(most, 0) * unit)};
  }
  return {};
}

/// A limit that leaves no room for a node that holds the pod, whichever types there are.
PoolRefusal PoolFit::over_limit() const {
  const auto is_within = [&](const Option& each) { return each.is_within(m_pool.remaining); };
  if (std::ranges::any_of(m_suitable, is_within)) return {};
  const bool is_closed = !may_have_other_shapes() && !m_is_doubtful;
  // Karpenter drops the types that exceed a limit first, and speaks of limits only if none is left.
  const bool leaves_some = std::ranges::any_of(m_of_pool, is_within);
  const auto& options = m_suitable.empty() ? m_of_pool : m_suitable;
  if (is_closed && m_suitable.empty() && (leaves_some || options.empty())) return {};
  for (const auto& [resource, left] : m_pool.remaining) {
    auto least = share_of_limit(is_closed ? options.front().shape->capacity : m_spec.amounts, resource);
    // Some of a node's CPU and memory is always reserved.
    if (!is_closed && (resource == "cpu" || resource == "memory")) ++least;
    if (least <= left) continue;
    const auto limit = amount_of(m_pool.limits, resource);
    const auto* cause =
        resource == "nodes" ? "node limits have been exhausted" : "all available instance types exceed limits";
    const auto usage = fmt::format("its limit is {}, its nodes have {}", amount_with_name(resource, limit),
                                   readable_amount(resource.text(), limit - left));
    return {leaves_some ? "no instance type has enough resources, " + totals()
                        : fmt::format("{} for nodepool (NodePool={})", cause, m_pool.name.text()),
            is_closed && m_suitable.empty() ? largest() + "; besides, " + usage
                                            : usage + ", and one that holds the pod would exceed it"};
  }
  return {};
}

std::string PoolFit::totals() const {
  auto total = m_overhead->requests;
  add_pod_to(total, m_spec);
  std::vector<Member> members;
  for (const auto& [name, quantity] : total) members.push_back({name, Value::string(quantity.str())});
  return fmt::format("requirements={}, resources={}", m_requirements.str(), to_json(Value::object(std::move(members))));
}

/// Names the resource of which even the largest type has too little.
std::string PoolFit::largest() const {
  if (m_zones.empty()) return "it has no subnet in a zone that the pod allows";
  const auto daemons = counted(std::ssize(m_overhead->pods), "DaemonSet pod");
  for (const auto& request : m_spec.amounts) {
    const auto resource = request.resource;
    const auto room = [&](const Option& each) {
      return each.shape->meets(m_requirements) == NodeShape::Match::No ? -1
                                                                       : amount_of(each.shape->allocatable, resource);
    };
    const auto& best = *std::ranges::max_element(m_of_pool, {}, room);
    const auto extra = amount_of(best.overhead->amounts, resource);
    if (room(best) < 0) return "none of its instance types has the labels that the pod selects";
    if (room(best) >= request.amount + extra) continue;
    if (room(best) == 0) return fmt::format("none of its instance types has {}", resource.text());
    return fmt::format("the pod {} {}, and its largest type, {}, offers {}",
                       extra > 0 ? "and " + daemons + " need" : "needs",
                       amount_with_name(resource, request.amount + extra), best.shape->name.text(),
                       readable_amount(resource.text(), room(best)));
  }
  return "none of its instance types has all that the pod and its DaemonSets need at once";
}

PoolRefusal PoolFit::refusal() const {
  if (!m_mismatch.message.empty()) return m_mismatch;
  if (auto limited = over_limit(); !limited.message.empty()) return limited;
  if (auto beyond = beyond_any_shape(); !beyond.message.empty()) return beyond;
  const auto unknown = [&](const std::string& what) {
    return PoolRefusal{fmt::format("NodePool {} {}", m_pool.name.text(), what), "it " + what, true};
  };
  if (m_zones.empty() && !m_pool.has_all_zones) return unknown("may have zones that no node is in");
  // Karpenter has these from a table of its own.
  for (const Symbol resource : {Symbol("vpc.amazonaws.com/pod-eni"), Symbol("vpc.amazonaws.com/PrivateIPv4Address")}) {
    const auto has_it = [&](const NodeShape& shape) { return amount_of(shape.capacity, resource) > 0; };
    if (m_shapes.is_complete && amount_of(m_spec.amounts, resource) > 0 && std::ranges::none_of(m_shapes.all, has_it))
      return unknown(fmt::format("may offer {}, which the list of instance types does not show", resource.text()));
  }
  if (m_is_doubtful) return unknown("is chosen by a label that is not known of its instance types");
  if (m_pool.provider == NodePool::Provider::AutoMode)
    return unknown("is of EKS Auto Mode, whose capacity is not known");
  if (may_have_other_shapes() && !m_zones.empty()) return unknown("allows instance types whose shapes are not known");
  if (m_of_pool.empty() && !may_have_other_shapes())
    return {"nodepool requirements filtered out all available instance types",
            "its requirements allow no instance type"};
  auto within = m_suitable;
  std::erase_if(within, [&](const Option& each) { return !each.is_within(m_pool.remaining); });
  if (const auto key = lacking_min_values(m_requirements, within); !within.empty() && !key.empty()) {
    return {fmt::format("minValues requirement is not met for label(s) (label(s)=[{}]), {}", key.text(), totals()),
            fmt::format("the types that hold the pod have fewer than {} values of {}",
                        m_requirements.of(key).min_values, key.text())};
  }
  Findings found;
  for (const auto& option : m_of_pool) {
    if (!option.is_within(m_pool.remaining)) continue;
    const bool is_offered =
        std::ranges::any_of(m_zones, [&](const Labels* zone) { return option.is_offered_in(*zone); });
    const bool meets = is_offered && option.shape->meets(m_requirements) == NodeShape::Match::Yes;
    const bool fits = option.holds(m_spec.amounts);
    found = {found.meets || meets, found.fits || fits, found.is_offered || is_offered,
             found.fits_and_is_offered || (fits && is_offered)};
  }
  return {fmt::format("{}, {}", found.sentence(), totals()), largest()};
}

const Taint* untolerated_taint(const NodePool& pool, const PodSpec& spec) {
  const auto found = std::ranges::find_if(pool.taints, [&](const Taint& taint) {
    return taint.effect != TaintEffect::PreferNoSchedule && !tolerates(spec.tolerations, taint);
  });
  return found != pool.taints.end() ? &*found : nullptr;
}

Symbol lacking_min_values(const Requirements& requirements, const std::vector<Option>& options) {
  for (const auto& [key, allowed] : requirements.entries()) {
    if (allowed.min_values < 2 || !is_type_label(key)) continue;
    std::set<Symbol> values;
    for (const auto& option : options) {
      if (const auto* value = option.shape->labels.find(key)) values.insert(*value);
      if (std::ssize(values) >= allowed.min_values) break;
    }
    if (std::ssize(values) < allowed.min_values) return key;
  }
  return {};
}

Labels labels_for(const Requirements& requirements, const Labels& zone) {
  const auto& keys = label_keys();
  Labels labels;
  labels.set(keys.os, Symbol("linux"));
  labels.set(keys.arch, Symbol("amd64"));
  for (const auto& [key, allowed] : requirements.entries()) {
    if (const auto value = allowed.pick(); value && (!is_type_label(key) || labels.find(key) != nullptr))
      labels.set(key, *value);
  }
  // Karpenter takes the cheapest that is allowed.
  for (const auto* type : {"on-demand", "spot"}) {
    if (requirements.of(keys.capacity_type).has(Symbol(type))) labels.set(keys.capacity_type, Symbol(type));
  }
  for (const auto& [key, value] : zone.entries()) labels.set(key, value);
  return labels;
}

Node node_for(const NodePool& pool, Labels labels, const NodeShape* shape) {
  Node node;
  node.labels = std::move(labels);
  node.taints = pool.taints;
  node.added_by = Symbol("Karpenter");
  if (shape != nullptr) {
    for (const auto& [key, value] : shape->labels.entries()) node.labels.set(key, value);
    node.capacity = shape->capacity;
    node.allocatable = shape->allocatable;
  }
  add_label_aliases(node.labels);
  return node;
}

}  // namespace podfit::autoscaler

#include "model/cluster.hpp"

#include <algorithm>

#include "model/amount_limit.hpp"

namespace podfit {

Cluster::Fork::~Fork() {
  m_cluster.m_undo.roll_back(m_checkpoint);
  m_cluster.m_moves.clear();
  m_cluster.m_steps.clear();
  ++m_cluster.m_epoch;
}

Labels Cluster::namespace_labels(Symbol name) const {
  static const Symbol k_name_label("kubernetes.io/metadata.name");
  Labels labels(m_objects.find("Namespace", {}, name.text())["metadata"]["labels"]);
  labels.set(k_name_label, name);
  return labels;
}

std::vector<std::string> Cluster::missing_kinds() const {
  std::vector<std::string> missing;
  for (const auto* kind : {"Namespace", "ServiceAccount", "PriorityClass"}) {
    if (!saw(kind)) missing.emplace_back(kind);
  }
  return missing;
}

std::vector<PodId> Cluster::pods_owned_by(Symbol namespace_name, std::string_view kind, std::string_view name) const {
  std::vector<PodId> owned;
  for (const auto id : m_shape_index.owned_by(Symbol(name))) {
    if (shape(id).namespace_name != namespace_name || shape(id).owner_kind != kind) continue;
    std::ranges::copy_if(pods_of(id), std::back_inserter(owned), [&](PodId each) { return pod(each).exists(); });
  }
  return owned;
}

const std::vector<Selector>& Cluster::service_selectors(Symbol namespace_name) const {
  const auto [entry, is_new] = m_service_selectors.try_emplace(namespace_name);
  if (is_new) {
    for (const auto& service : m_objects.list("Service", namespace_name.text()))
      entry->second.push_back(Selector::from_map(service["spec"]["selector"]));
  }
  return entry->second;
}

void Cluster::forget_services(const Value& service) {
  const auto forget = [this, home = Symbol(service["metadata"]["namespace"].text())] {
    m_service_selectors.erase(home);
  };
  forget();
  m_undo.record(forget);
}

bool Cluster::has_pod_below(std::int64_t priority) const {
  return !m_bound_by_priority.empty() && m_bound_by_priority.begin()->first < priority;
}

std::vector<std::int64_t>& Cluster::column(Columns& columns, Symbol resource) const {
  auto& amounts = columns[resource];
  amounts.resize(m_nodes.size());
  return amounts;
}

void Cluster::note_kind(std::string_view kind) {
  if (!saw(kind)) m_seen_kinds.emplace(kind);
}

bool Cluster::load_object(const std::string& kind, std::string_view namespace_name, std::string_view name,
                          std::string json) {
  if (!m_objects.load(kind, namespace_name, name, std::move(json))) return false;
  if (Storage::holds_kind(kind)) m_storage.put(m_objects.find(kind, namespace_name, name), m_undo);
  return true;
}

void Cluster::put_object(const Value& object) {
  const auto kind = qualified_kind(object["apiVersion"].text(), object["kind"].text());
  m_objects.put(object, m_undo);
  if (Storage::holds_kind(kind)) m_storage.put(object, m_undo);
  if (kind == "Node") put_node(Node::decode(object));
  if (kind == "Service") forget_services(object);
  if (kind == "Namespace" || kind == "Service") ++m_epoch;
}

void Cluster::delete_object(const Value& object) {
  const auto kind = qualified_kind(object["apiVersion"].text(), object["kind"].text());
  m_objects.erase(object, m_undo);
  if (Storage::holds_kind(kind)) m_storage.erase(object, m_undo);
  if (kind == "Service") forget_services(object);
  if (kind == "ResourceQuota") {
    m_undo.erase(m_quota_usage,
                 {Symbol(object["metadata"]["namespace"].text()), Symbol(object["metadata"]["name"].text())});
  }
  ++m_epoch;
}

void Cluster::put_node(Node node) {
  if (const auto id = m_nodes.find(node.name); id != k_no_node) {
    m_changed_nodes.add(id);
    m_undo.record([this, old = m_nodes[id]] { m_changed_nodes.add(m_nodes.put(old)); });
  } else {
    m_changed_nodes.add_all();
    m_pods_on.emplace_back();
    m_undo.record([this] {
      m_changed_nodes.add_all();
      m_nodes.remove_last();
      m_pods_on.pop_back();
    });
  }
  m_nodes.put(std::move(node));
  ++m_epoch;
}

void Cluster::bind_claim(Claim claim, Volume volume) {
  const auto claim_name = claim.name;
  const auto volume_name = volume.name;
  claim.volume = volume_name;
  claim.bound = true;
  volume.claim = claim_name;
  m_undo.assign(m_storage.claims, claim_name, std::move(claim));
  m_undo.assign(m_storage.volumes, volume_name, std::move(volume));
}

ShapeId Cluster::add_shape(PodShape shape) {
  const auto id = static_cast<ShapeId>(m_shapes.size());
  m_shape_index.add(id, shape, m_undo);
  m_shapes.push_back({std::move(shape), {}});
  m_undo.record([this] { m_shapes.pop_back(); });
  return id;
}

PodId Cluster::add_pod(Pod pod) {
  const auto id = static_cast<PodId>(m_pods.size());
  m_shapes[pod.shape].pods.push_back(id);
  const auto absent = [](ShapeId shape) { return Pod{.name = {}, .shape = shape, .phase = Pod::Phase::Deleted}; };
  m_pods.push_back(absent(pod.shape));
  replace_pod(id, std::move(pod));
  m_undo.record([this, id, absent] {
    const auto shape = m_pods[id].shape;
    replace_pod(id, absent(shape));
    m_shapes[shape].pods.pop_back();
    m_pods.pop_back();
  });
  return id;
}

void Cluster::replace_pod(PodId id, Pod pod) {
  auto& held = m_pods[id];
  const bool moves =
      held.holds_node() != pod.holds_node() || held.node != pod.node || held.terminating != pod.terminating;
  if (moves && held.holds_node()) account(id, -1);
  auto step = PodCounts::of(pod);
  step += PodCounts::of(held, -1);
  if (step != PodCounts()) m_steps.emplace_back(id, step);
  if (held.exists() && !pod.is_active()) ++m_deletions;
  if (held.nominated != k_no_node) m_nominated.erase(id);
  held = std::move(pod);
  if (held.nominated != k_no_node && held.is_unplaced()) m_nominated.insert(id);
  if (moves && held.holds_node()) account(id, 1);
}

void Cluster::account(PodId id, int delta) {
  const auto node = pod(id).node;
  const auto& spec = spec_of(id);
  for (const auto& [resource, amount] : spec.amounts) add_amount(column(m_requested, resource)[node], delta * amount);
  for (const auto& [resource, amount] : spec.scored_as_bound)
    add_amount(column(m_scored, resource)[node], delta * amount);
  auto& bound = m_bound_by_priority[spec.priority];
  bound += delta;
  if (bound == 0) m_bound_by_priority.erase(spec.priority);
  auto& pods = m_pods_on[node];
  const auto place = std::ranges::lower_bound(pods, id);
  delta > 0 ? pods.insert(place, id) : pods.erase(place);
  m_changed_nodes.add(node);
  m_moves.push_back({id, node, delta, pod(id).terminating});
}

}  // namespace podfit

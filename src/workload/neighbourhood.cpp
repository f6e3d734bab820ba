#include "workload/neighbourhood.hpp"

#include <algorithm>
#include <set>

#include "workload/controller.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_template_kinds[] = {"Deployment", "StatefulSet", "DaemonSet", "ReplicationController",
                                                 "ReplicaSet", "Job",         "CronJob",   k_rollout_kind};

bool demands_label(const Requirement& requirement) {
  return requirement.op == Requirement::Operator::In && !requirement.values.empty();
}

}  // namespace

KindAndName kind_and_name(const Value& object) { return {object["kind"].str(), object["metadata"]["name"].str()}; }

KindAndName workload_of(const PodShape& shape) {
  static const std::pair<const char*, Symbol> k_hashes[] = {{"Deployment", Symbol("pod-template-hash")},
                                                            {"Rollout", Symbol("rollouts-pod-template-hash")}};
  const auto name = shape.owner_name.text();
  for (const auto& [kind, label] : k_hashes) {
    const auto* hash = shape.labels.find(label);
    if (shape.owner_kind == "ReplicaSet" && hash != nullptr && name.ends_with('-' + hash->str()))
      return {kind, std::string(name.substr(0, name.size() - hash->text().size() - 1))};
  }
  return {shape.owner_kind.str(), std::string(name)};
}

Selector selector_of(const Value& object) {
  if (object["kind"].text() == "NetworkPolicy")
    return object["spec"]["podSelector"] ? Selector::decode(object["spec"]["podSelector"]) : Selector();
  const auto& written = object["spec"]["selector"];
  if (object["kind"].text() != "Service") return Selector::decode(written);
  if (written.empty() || object["spec"]["type"].text() == "ExternalName") return {.matches_nothing = true};
  return Selector::from_map(written);
}

SelectorIndex::SelectorIndex(std::vector<Value> objects) : m_objects(std::move(objects)) {
  std::map<Labels::Entry, std::size_t> uses;
  for (const auto& object : m_objects) {
    for (const auto& each : m_selectors.emplace_back(selector_of(object)).requirements) {
      if (demands_label(each)) ++uses[{each.key, each.values.front()}];
    }
  }
  const auto uses_of = [&](const Requirement& each) { return uses[{each.key, each.values.front()}]; };
  for (std::size_t index = 0; index < m_selectors.size(); ++index) {
    if (m_selectors[index].matches_nothing) continue;
    const Requirement* rarest = nullptr;
    for (const auto& each : m_selectors[index].requirements) {
      if (demands_label(each) && (rarest == nullptr || uses_of(each) < uses_of(*rarest))) rarest = &each;
    }
    if (rarest == nullptr) {
      m_by_label[{}].push_back(index);
      continue;
    }
    for (const auto value : rarest->values) m_by_label[{rarest->key, value}].push_back(index);
  }
}

std::vector<Value> SelectorIndex::selecting(const Labels& labels) const {
  std::set<std::size_t> indexes;
  const auto look_up = [&](const Labels::Entry& label) {
    const auto filed = m_by_label.find(label);
    if (filed == m_by_label.end()) return;
    for (const auto index : filed->second) {
      if (m_selectors[index].matches(labels)) indexes.insert(index);
    }
  };
  look_up({});
  std::ranges::for_each(labels.entries(), look_up);
  std::vector<Value> found;
  found.reserve(indexes.size());
  for (const auto index : indexes) found.push_back(m_objects[index]);
  return found;
}

Neighbourhood::Neighbourhood(const Cluster& cluster, std::string_view namespace_name)
    : budgets(cluster.objects().list("PodDisruptionBudget", namespace_name)),
      services(cluster.objects().list("Service", namespace_name)) {
  const auto& objects = cluster.objects();
  for (const auto kind : k_template_kinds) {
    for (const auto& object : objects.list(kind, namespace_name)) {
      const auto above = controller_of(object)["kind"].text();
      if ((kind == "ReplicaSet" && (above == "Deployment" || above == "Rollout")) || !template_of(object)) continue;
      m_groups.push_back({Labels(template_of(object)["metadata"]["labels"]), kind_and_name(object), object});
    }
  }
  for (const auto id : cluster.shapes_in(Symbol(namespace_name))) {
    PodGroup group{cluster.shape(id).labels, workload_of(cluster.shape(id))};
    for (const auto pod : cluster.pods_of(id)) {
      if (!cluster.pod(pod).is_active()) continue;
      ++group.pods;
      m_pods[group.workload].push_back(pod);
    }
    if (group.pods > 0) m_groups.push_back(std::move(group));
  }
  for (std::size_t index = 0; index < m_groups.size(); ++index) {
    for (const auto& label : m_groups[index].labels.entries()) m_groups_by_label[label].push_back(index);
  }
  // KEDA makes a HorizontalPodAutoscaler of its own, so the ScaledObject comes last and wins.
  for (const auto* kind : {"HorizontalPodAutoscaler", "ScaledObject.keda.sh"}) {
    for (const auto& object : objects.list(kind, namespace_name)) {
      const auto& target = object["spec"]["scaleTargetRef"];
      m_autoscalers[{target["kind"] ? target["kind"].str() : "Deployment", target["name"].str()}] = object;
    }
  }
}

std::vector<const PodGroup*> Neighbourhood::selected_by(const Selector& selector) const {
  static const std::vector<std::size_t> k_none;
  const auto having = [&](Symbol key, Symbol value) -> const std::vector<std::size_t>& {
    const auto filed = m_groups_by_label.find({key, value});
    return filed == m_groups_by_label.end() ? k_none : filed->second;
  };
  const Requirement* rarest = nullptr;
  auto fewest = m_groups.size();
  for (const auto& each : selector.requirements) {
    if (!demands_label(each)) continue;
    std::size_t count = 0;
    for (const auto value : each.values) count += having(each.key, value).size();
    if (count >= fewest) continue;
    fewest = count;
    rarest = &each;
  }
  std::vector<const PodGroup*> found;
  const auto consider = [&](const PodGroup& group) {
    if (selector.matches(group.labels)) found.push_back(&group);
  };
  if (rarest != nullptr) {
    for (const auto value : std::set(rarest->values.begin(), rarest->values.end())) {
      for (const auto index : having(rarest->key, value)) consider(m_groups[index]);
    }
  } else if (!selector.matches_nothing) {
    std::ranges::for_each(m_groups, consider);
  }
  return found;
}

std::span<const PodId> Neighbourhood::pods_of(const KindAndName& workload) const {
  const auto found = m_pods.find(workload);
  return found == m_pods.end() ? std::span<const PodId>() : found->second;
}

Value Neighbourhood::autoscaler_of(const KindAndName& workload) const {
  const auto found = m_autoscalers.find(workload);
  return found == m_autoscalers.end() ? Value() : found->second;
}

std::int64_t Neighbourhood::fewest_replicas(const Value& workload) const {
  const auto replicas = workload["spec"]["replicas"].integer_or(1);
  const auto autoscaler = autoscaler_of(kind_and_name(workload));
  // An autoscaler leaves alone a workload that was scaled to zero.
  if (!autoscaler || replicas == 0) return replicas;
  const auto& spec = autoscaler["spec"];
  return std::max<std::int64_t>(spec["minReplicas"].integer_or(spec["minReplicaCount"].integer_or(1)), 1);
}

std::int64_t Neighbourhood::most_replicas(const Value& workload) const {
  const auto autoscaler = autoscaler_of(kind_and_name(workload));
  if (autoscaler["kind"].text() == "ScaledObject")
    return autoscaler["spec"]["maxReplicaCount"].integer_or(k_keda_maximum);
  return workload["spec"]["replicas"].integer_or(1) == 0 ? 0 : autoscaler["spec"]["maxReplicas"].integer_or(0);
}

bool is_replicated(std::string_view kind) {
  return kind == "Deployment" || kind == "StatefulSet" || kind == "ReplicaSet" || kind == "ReplicationController" ||
         kind == k_rollout_kind || kind == "Rollout";
}

Value budget_for(const Value& workload, std::string_view name) {
  auto selector = workload["spec"]["selector"];
  if (workload["kind"].text() == "ReplicationController") selector = Value::object({{"matchLabels", selector}});
  const auto metadata =
      Value::object({{"name", Value::string(name)}, {"namespace", workload["metadata"]["namespace"]}});
  return Value::object({{"apiVersion", Value::string("policy/v1")},
                        {"kind", Value::string("PodDisruptionBudget")},
                        {"metadata", metadata},
                        {"spec", Value::object({{"maxUnavailable", Value::integer(1)}, {"selector", selector}})}});
}

}  // namespace podfit

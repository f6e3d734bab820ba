#include "rules/hygiene/neighbours.hpp"

#include <algorithm>

#include "model/kinds.hpp"

namespace podfit::rules::hygiene {
namespace {

using Names = std::set<std::string, std::less<>>;

/// Objects by one label that their selector demands, so that a pod is compared with few of them.
class SelectorIndex {
 public:
  void add(Selector selector, Value object) {
    Bucket* emptiest = nullptr;
    for (const auto& each : selector.requirements) {
      if (each.op != Requirement::Operator::In || each.values.size() != 1) continue;
      auto& bucket = m_by_label[each.key][each.values.front()];
      if (emptiest == nullptr || bucket.size() < emptiest->size()) emptiest = &bucket;
    }
    (emptiest != nullptr ? *emptiest : m_others).push_back(m_entries.size());
    m_entries.emplace_back(std::move(selector), std::move(object));
  }

  /// In the order in which they were added.
  std::vector<Value> selecting(const Value& pod) const {
    const Labels labels(pod["metadata"]["labels"]);
    auto candidates = m_others;
    for (const auto& [key, value] : labels.entries()) {
      const auto values = m_by_label.find(key);
      if (values == m_by_label.end()) continue;
      if (const auto bucket = values->second.find(value); bucket != values->second.end()) {
        candidates.insert(candidates.end(), bucket->second.begin(), bucket->second.end());
      }
    }
    std::ranges::sort(candidates);
    std::vector<Value> found;
    for (const auto index : candidates) {
      if (m_entries[index].first.matches(labels)) found.push_back(m_entries[index].second);
    }
    return found;
  }

 private:
  using Bucket = std::vector<std::size_t>;

  std::vector<std::pair<Selector, Value>> m_entries;
  std::unordered_map<Symbol, std::unordered_map<Symbol, Bucket>> m_by_label;
  Bucket m_others;
};

void note_default_accounts(const Value& binding, Names& namespaces) {
  for (const auto& each : binding["subjects"].items()) {
    if (each["kind"].text() != "ServiceAccount" || each["name"].text() != "default") continue;
    namespaces.insert((each["namespace"].empty() ? binding["metadata"] : each)["namespace"].str());
  }
}

bool is_network_policy(std::string_view kind) { return kind.find("NetworkPolicy.") != std::string_view::npos; }

/// What is worked out once for a whole change.
struct Index {
  std::map<std::string, SelectorIndex, std::less<>> services;
  std::map<std::string, SelectorIndex, std::less<>> ingress_policies;
  Names autoscaled;  ///< `namespace/Kind/name`.
  Names with_generators;
  Names with_bound_default_account;
  bool has_plugin_policies = false;

  explicit Index(const Surroundings& around) {
    const auto& objects = around.cluster.objects();
    const auto namespace_of = [](const Value& object) { return object["metadata"]["namespace"].str(); };
    for (const auto& service : objects.list_everywhere("Service")) {
      const auto& spec = service["spec"];
      if (spec["selector"].empty() || spec["type"].text() == "ExternalName") continue;
      services[namespace_of(service)].add(Selector::from_map(spec["selector"]), service);
    }
    for (const auto& policy : objects.list_everywhere("NetworkPolicy")) {
      const auto& spec = policy["spec"];
      if (!spec["policyTypes"].empty() && !spec["policyTypes"].contains("Ingress")) continue;
      auto selector = spec["podSelector"] ? Selector::decode(spec["podSelector"]) : Selector();
      ingress_policies[namespace_of(policy)].add(std::move(selector), policy);
    }
    for (const auto* kind : {"HorizontalPodAutoscaler", "ScaledObject.keda.sh"}) {
      for (const auto& scaler : objects.list_everywhere(kind)) {
        const auto& target = scaler["spec"]["scaleTargetRef"];
        const auto target_kind = target["kind"] ? target["kind"].str() : "Deployment";
        autoscaled.insert(namespace_of(scaler) + '/' + target_kind + '/' + target["name"].str());
      }
    }
    for (const auto* kind : {"RoleBinding", "ClusterRoleBinding"}) {
      for (const auto& binding : objects.list_everywhere(kind))
        note_default_accounts(binding, with_bound_default_account);
    }
    has_plugin_policies = std::ranges::any_of(around.cluster.seen_kinds(), is_network_policy);
    for (const auto& outcome : around.outcomes) {
      const auto& object = outcome.applied.manifest;
      const auto version = object["apiVersion"].text();
      const auto kind = object["kind"].text();
      has_plugin_policies = has_plugin_policies || is_network_policy(qualified_kind(version, kind));
      if (kind == "Job" || find_builtin_kind(api_group(version), kind) == nullptr) {
        with_generators.insert(namespace_of(object));
      }
    }
  }
};

/// Kept from one subject to the next. Each simulation builds its stored objects and pods anew, and holding on to them
/// keeps their addresses from being reused, so their identity shows whether the index is of the subject's simulation.
const Index& index_of(const Subject& subject) {
  thread_local std::optional<Index> index;
  thread_local std::vector<std::pair<Value, Value>> built_from;
  const auto identity = [](const ObjectOutcome& each) {
    return std::pair(each.applied.stored, each.workload ? each.workload->pod : Value());
  };
  const auto outcomes = subject.around.outcomes;
  const auto slot = static_cast<std::size_t>(&subject.outcome - outcomes.data());
  const auto [stored, pod] = identity(subject.outcome);
  if (slot >= built_from.size() || !built_from[slot].first.same_node(stored) ||
      !built_from[slot].second.same_node(pod)) {
    index.emplace(subject.around);
    built_from.clear();
    std::ranges::transform(outcomes, std::back_inserter(built_from), identity);
  }
  return *index;
}

std::vector<Value> selecting(const std::map<std::string, SelectorIndex, std::less<>>& by_namespace,
                             const Subject& subject, const Value& pod) {
  const auto found = by_namespace.find(subject.namespace_name());
  return found == by_namespace.end() ? std::vector<Value>() : found->second.selecting(pod);
}

bool is_for_metrics(const Value& name) { return name.text().find("metrics") != std::string_view::npos; }

/// Nothing if the pod has no such port, or only offers metrics there.
std::optional<std::string> container_behind(const Value& pod_spec, const Value& target) {
  for (const auto& container : all_containers(pod_spec)) {
    for (const auto& port : container["ports"].items()) {
      if (port[target.is_string() ? "name" : "containerPort"].text() != target.text()) continue;
      const bool guards_metrics = container["image"].text().find("kube-rbac-proxy") != std::string_view::npos;
      return guards_metrics || is_for_metrics(port["name"]) ? std::nullopt : std::optional(container["name"].str());
    }
  }
  if (target.is_string()) return std::nullopt;
  const auto containers = pod_spec["containers"].items();
  return containers.size() == 1 ? containers.front()["name"].str() : std::string();
}

}  // namespace

bool ServedPort::is_of_data_store() const {
  // ZooKeeper, etcd, MySQL, PostgreSQL, Redis, Cassandra, Elasticsearch, Memcached, MongoDB and RethinkDB.
  constexpr std::int64_t k_ports[] = {2181, 2379, 3306, 5432, 6379, 9042, 9200, 9300, 11211, 27017, 28015};
  return std::ranges::find(k_ports, target.integer_or(port["port"].integer_or(0))) != std::end(k_ports);
}

std::vector<ServedPort> served_ports(const Subject& subject, const Value& pod) {
  std::vector<ServedPort> found;
  if (pod["spec"]["restartPolicy"].text() != "Always") return found;
  for (const auto& service : selecting(index_of(subject).services, subject, pod)) {
    if (is_for_metrics(service["metadata"]["name"])) continue;
    for (const auto& port : service["spec"]["ports"].items()) {
      if (is_for_metrics(port["name"])) continue;
      const auto& target = port["targetPort"] ? port["targetPort"] : port["port"];
      if (auto container = container_behind(pod["spec"], target)) {
        found.push_back({service, port, target, std::move(*container)});
      }
    }
  }
  return found;
}

std::optional<ServedPort> served_tcp_port(const Subject& subject, const WrittenContainer& container) {
  if (!container.keeps_running) return std::nullopt;
  for (auto& each : served_ports(subject, subject.pod())) {
    if (each.container == container.name && each.port["protocol"].text() == "TCP") return std::move(each);
  }
  return std::nullopt;
}

Value tcp_probe(const ServedPort& port) {
  return Value().with({"tcpSocket", "port"}, Value::scalar(port.target.type(), port.target.str()));
}

bool is_autoscaled(const Subject& subject) {
  auto key = std::string(subject.namespace_name()) + '/' + subject.kind() + '/';
  return index_of(subject).autoscaled.contains(key.append(subject.name()));
}

bool may_be_isolated(const Subject& subject) {
  const auto& index = index_of(subject);
  return index.has_plugin_policies || !selecting(index.ingress_policies, subject, subject.pod()).empty();
}

bool may_generate_config(const Subject& subject) {
  return index_of(subject).with_generators.contains(subject.namespace_name());
}

bool default_account_has_roles(const Subject& subject) {
  return index_of(subject).with_bound_default_account.contains(subject.namespace_name());
}

bool holds_exclusive_resource(const Value& pod_spec) {
  if (pod_spec["hostNetwork"].is_true()) return true;
  for (const auto& volume : pod_spec["volumes"].items()) {
    for (const auto* source : {"persistentVolumeClaim", "hostPath", "gcePersistentDisk", "awsElasticBlockStore",
                               "azureDisk", "cinder", "iscsi", "rbd", "vsphereVolume"}) {
      if (volume[source]) return true;
    }
  }
  for (const auto& container : pod_spec["containers"].items()) {
    for (const auto& port : container["ports"].items()) {
      if (port["hostPort"].integer_or(0) != 0) return true;
    }
  }
  return false;
}

}  // namespace podfit::rules::hygiene

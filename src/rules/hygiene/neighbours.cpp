#include "rules/hygiene/neighbours.hpp"

#include <algorithm>

#include "model/kinds.hpp"
#include "rules/neighbours.hpp"

namespace podfit::rules::hygiene {
namespace {

using Names = std::set<std::string, std::less<>>;

void note_default_accounts(const Value& binding, Names& namespaces) {
  for (const auto& each : binding["subjects"].items()) {
    if (each["kind"].text() != "ServiceAccount" || each["name"].text() != "default") continue;
    namespaces.insert((each["namespace"].empty() ? binding["metadata"] : each)["namespace"].str());
  }
}

bool is_network_policy(std::string_view kind) { return kind.find("NetworkPolicy.") != std::string_view::npos; }

/// What is worked out once for a whole change.
struct Index {
  std::map<std::string, SelectorIndex, std::less<>> ingress_policies;

  Names with_generators;
  Names with_bound_default_account;
  bool has_plugin_policies = false;

  explicit Index(const Surroundings& around) {
    const auto& objects = around.cluster.objects();
    const auto namespace_of = [](const Value& object) { return object["metadata"]["namespace"].str(); };
    std::map<std::string, std::vector<Value>> policies;
    for (const auto& policy : objects.list_everywhere("NetworkPolicy")) {
      const auto& types = policy["spec"]["policyTypes"];
      if (types.empty() || types.contains("Ingress")) policies[namespace_of(policy)].push_back(policy);
    }
    for (auto& [name, each] : policies) ingress_policies.emplace(name, std::move(each));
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

const Index& index_of(const Subject& subject) { return subject.around.shared<Index>(); }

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
  for (const auto& service : neighbours_of(subject).services.selecting(Labels(pod["metadata"]["labels"]))) {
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
  return !neighbours_of(subject).autoscaler_of(kind_and_name(subject.manifest())).is_missing();
}

bool may_be_isolated(const Subject& subject) {
  const auto& index = index_of(subject);
  const auto policies = index.ingress_policies.find(subject.namespace_name());
  return index.has_plugin_policies ||
         (policies != index.ingress_policies.end() &&
          !policies->second.selecting(Labels(subject.pod()["metadata"]["labels"])).empty());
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

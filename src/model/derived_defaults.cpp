#include "model/derived_defaults.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "base/text.hpp"
#include "model/resources.hpp"
#include "model/schema_table.hpp"

namespace podfit::schema {
namespace {

using Path = std::initializer_list<std::string_view>;

void fill(Value& object, Path path, const Value& fallback) {
  const auto* present = &object;
  for (const auto key : path) present = &(*present)[key];
  if (!*present) object = object.with(path, api_default(fallback));
}

Value copied(const Value& source, std::string_view field) {
  return source.with_origin({Origin::Kind::ApiDefault, "API default", std::string(field), source});
}

/// Gives the map `to` every entry of the map `from` that it lacks.
void copy_entries(Value& object, std::string_view from, std::string_view to) {
  auto target = object[to];
  for (const auto& [name, value] : object[from].members()) {
    if (!target[name]) target = target.with(name, copied(value, from));
  }
  object = object.with(to, target);
}

template <class Rewrite>
void rewrite_items(Value& object, std::string_view key, const Rewrite& rewrite) {
  const auto list = object[key];
  std::vector<Value> items;
  bool changed = false;
  for (const auto& item : list.items()) {
    auto rewritten = rewrite(item);
    changed = changed || !rewritten.same_node(item);
    if (rewritten) items.push_back(std::move(rewritten));
  }
  if (changed) object = object.with(key, items.empty() ? Value() : list.with_items(std::move(items)));
}

template <class Rewrite>
void rewrite_containers(Value& pod_spec, const Rewrite& rewrite) {
  for (const auto* list : {"initContainers", "containers"}) rewrite_items(pod_spec, list, rewrite);
}

/// A reference that does not parse has no tag, so it does not mean the latest.
bool means_latest(std::string_view image) {
  const auto digest = image.find('@');
  auto name = image.substr(0, digest);
  const auto colon = name.rfind(':');
  const bool has_tag = colon != std::string_view::npos && name.find('/', colon) == std::string_view::npos;
  if (has_tag ? name.substr(colon + 1) != "latest" : digest != std::string_view::npos) return false;
  if (has_tag) name = name.substr(0, colon);
  const auto slash = name.find('/');
  if (slash != std::string_view::npos && name.find_first_of(".:ABCDEFGHIJKLMNOPQRSTUVWXYZ") < slash)
    name.remove_prefix(slash + 1);
  return std::ranges::all_of(split(name, '/'),
                             [](std::string_view part) {
                               constexpr std::string_view k_allowed = "._-abcdefghijklmnopqrstuvwxyz0123456789";
                               const auto is_edge = [&](char c) {
                                 return k_allowed.find(c, 3) != std::string_view::npos;
                               };
                               return !part.empty() && part.find_first_not_of(k_allowed) == std::string_view::npos &&
                                      is_edge(part.front()) && is_edge(part.back());
                             }) &&
         !name.empty();
}

Value container(Value value) {
  if (value["imagePullPolicy"]) return value;
  fill(value, {"imagePullPolicy"}, Value::string(means_latest(value["image"].text()) ? "Always" : "IfNotPresent"));
  return value;
}

Value volume(Value value) {
  if (value.members().size() == (value["name"] ? 1 : 0)) fill(value, {"emptyDir"}, Value::object());
  return value;
}

/// The ImageVolume gate is off, which removes such a volume together with its mounts.
void drop_image_volumes(Value& spec) {
  const auto volumes = spec["volumes"];
  for (const auto& dropped : volumes.items()) {
    if (!dropped["image"]) continue;
    const auto unless_dropped = [&](const Value& item) { return item["name"] == dropped["name"] ? Value() : item; };
    rewrite_items(spec, "volumes", unless_dropped);
    rewrite_containers(spec, [&](Value item) {
      rewrite_items(item, "volumeMounts", unless_dropped);
      return item;
    });
  }
}

/// The ContainerRestartRules gate is off, which leaves a container no restart policy but that of a sidecar.
void drop_restart_policies(Value& spec) {
  rewrite_items(spec, "containers", [](const Value& item) { return item.without("restartPolicy"); });
  rewrite_items(spec, "initContainers",
                [](const Value& item) { return is_sidecar(item) ? item : item.without("restartPolicy"); });
}

Value pod_spec(Value spec) {
  if (!spec["serviceAccountName"] && spec["serviceAccount"]) {
    spec = spec.with("serviceAccountName", copied(spec["serviceAccount"], "serviceAccount"));
  } else if (spec["serviceAccountName"] != spec["serviceAccount"]) {
    spec = spec.with("serviceAccount", copied(spec["serviceAccountName"], "serviceAccountName"));
  }
  drop_image_volumes(spec);
  drop_restart_policies(spec);
  return spec;
}

void fill_pod_level_resources(Value& spec) {
  auto resources = spec["resources"];
  if (!resources["limits"] && !resources["requests"]) return;
  for (const auto& [name, total] : container_total(spec, "limits")) {
    if (is_huge_pages(name) && !resources["requests"][name])
      fill(resources, {"limits", name}, Value::string(total.str()));
  }
  const auto limits = resources["limits"];
  if (!limits) return;
  for (const auto& [name, total] : container_total(spec, "requests")) {
    if (is_pod_level_resource(name) && may_overcommit(name))
      fill(resources, {"requests", name}, Value::string(total.str()));
  }
  for (const auto& [name, limit] : limits.members()) {
    if (is_pod_level_resource(name) && !resources["requests"][name]) {
      resources = resources.with({"requests", name}, copied(limit, "limits"));
    }
  }
  spec = spec.with("resources", resources);
}

Value with_host_port(const Value& port) {
  if (port["hostPort"] || !port["containerPort"]) return port;
  return port.with("hostPort", copied(port["containerPort"], "containerPort"));
}

Value pod(Value value) {
  if (!value["spec"].is_object()) return value;
  auto spec = value["spec"];
  const bool host_network = spec["hostNetwork"].is_true();
  rewrite_containers(spec, [&](Value item) {
    auto resources = item["resources"];
    copy_entries(resources, "limits", "requests");
    if (host_network) rewrite_items(item, "ports", with_host_port);
    return item.with("resources", resources);
  });
  fill_pod_level_resources(spec);
  fill(spec, {"enableServiceLinks"}, Value::boolean(true));
  if (const auto& grace = spec["terminationGracePeriodSeconds"]; grace.integer_or(0) < 0) {
    spec = spec.with("terminationGracePeriodSeconds", grace.with_scalar(Value::Type::Integer, "1"));
  }
  value = value.with("spec", spec);
  return value;
}

Value limit_range_item(Value item) {
  if (item["type"].text() != "Container") return item;
  copy_entries(item, "max", "default");
  copy_entries(item, "default", "defaultRequest");
  copy_entries(item, "min", "defaultRequest");
  return item;
}

Value deployment_strategy(Value strategy) {
  if (strategy["type"].text() != "RollingUpdate") return strategy;
  fill(strategy, {"rollingUpdate", "maxUnavailable"}, Value::string("25%"));
  fill(strategy, {"rollingUpdate", "maxSurge"}, Value::string("25%"));
  return strategy;
}

Value daemon_set_strategy(Value strategy) {
  if (strategy["type"].text() != "RollingUpdate") return strategy;
  fill(strategy, {"rollingUpdate", "maxUnavailable"}, Value::integer(1));
  fill(strategy, {"rollingUpdate", "maxSurge"}, Value::integer(0));
  return strategy;
}

Value stateful_set_spec(Value spec) {
  const auto strategy = spec["updateStrategy"];
  if (!strategy["type"] || (strategy["type"].text() == "RollingUpdate" && strategy["rollingUpdate"])) {
    fill(spec, {"updateStrategy", "type"}, Value::string("RollingUpdate"));
    fill(spec, {"updateStrategy", "rollingUpdate", "partition"}, Value::integer(0));
  }
  // The server gives every claim template the same type and status, which say nothing.
  rewrite_items(spec, "volumeClaimTemplates",
                [](const Value& claim) { return claim.without("apiVersion").without("kind").without("status"); });
  return spec;
}

void inherit_template_labels(Value& object, std::string_view parent, std::string_view key) {
  const auto labels = object["spec"]["template"]["metadata"]["labels"];
  if (labels && !object[parent][key]) object = object.with({parent, key}, copied(labels, "labels"));
}

Value replication_controller(Value value) {
  inherit_template_labels(value, "spec", "selector");
  inherit_template_labels(value, "metadata", "labels");
  return value;
}

/// A CronJob's template gets none of these.
Value job(Value value) {
  if (!value["spec"].is_object()) return value;
  auto spec = value["spec"];
  if (!spec["parallelism"]) fill(spec, {"completions"}, Value::integer(1));
  fill(spec, {"parallelism"}, Value::integer(1));
  fill(spec, {"backoffLimit"},
       Value::integer(spec["backoffLimitPerIndex"] ? std::numeric_limits<std::int32_t>::max() : 6));
  fill(spec, {"completionMode"}, Value::string("NonIndexed"));
  fill(spec, {"suspend"}, Value::boolean(false));
  fill(spec, {"manualSelector"}, Value::boolean(false));
  fill(spec, {"podReplacementPolicy"}, Value::string(spec["podFailurePolicy"] ? "Failed" : "TerminatingOrFailed"));
  value = value.with("spec", spec);
  inherit_template_labels(value, "metadata", "labels");
  return value;
}

Value namespace_object(Value value) {
  constexpr std::string_view k_label = "kubernetes.io/metadata.name";
  const auto name = value["metadata"]["name"];
  if (name && value["metadata"]["labels"][k_label] != name) {
    value = value.with({"metadata", "labels", k_label}, copied(name, "name"));
  }
  return value;
}

Value service_port(Value port) {
  if (port["targetPort"].empty() && port["port"]) port = port.with("targetPort", copied(port["port"], "port"));
  return port;
}

Value service_spec(Value spec) {
  const auto type = spec["type"].str();
  if (spec["sessionAffinity"].text() == "None") spec = spec.without("sessionAffinityConfig");
  if (spec["sessionAffinity"].text() == "ClientIP") {
    fill(spec, {"sessionAffinityConfig", "clientIP", "timeoutSeconds"}, Value::integer(10800));
  }
  if (type == "ExternalName") return spec;
  if (type != "ClusterIP" || spec["externalIPs"]) fill(spec, {"externalTrafficPolicy"}, Value::string("Cluster"));
  fill(spec, {"internalTrafficPolicy"}, Value::string("Cluster"));
  if (type == "LoadBalancer") fill(spec, {"allocateLoadBalancerNodePorts"}, Value::boolean(true));
  return spec;
}

constexpr auto k_derived = std::to_array<DerivedDefaults>({
    {"Container", container},
    {"DaemonSetUpdateStrategy", daemon_set_strategy},
    {"DeploymentStrategy", deployment_strategy},
    {"EphemeralContainer", container},
    {"Job", job},
    {"LimitRangeItem", limit_range_item},
    {"Namespace", namespace_object},
    {"Pod", pod},
    {"PodSpec", pod_spec},
    {"ReplicationController", replication_controller},
    {"ServicePort", service_port},
    {"ServiceSpec", service_spec},
    {"StatefulSetSpec", stateful_set_spec},
    {"Volume", volume},
});

}  // namespace

std::span<const DerivedDefaults> derived_defaults() { return k_derived; }

}  // namespace podfit::schema

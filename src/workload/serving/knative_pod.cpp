#include "workload/serving/knative_pod.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/inheritance.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "model/withheld.hpp"
#include "workload/serving/templates.hpp"

namespace podfit::serving {
namespace {

constexpr std::string_view k_knative_resources[] = {"cpu", "memory", "ephemeral-storage"};
/// As a container has them, and as Knative's settings end.
constexpr std::pair<std::string_view, std::string_view> k_knative_sides[] = {{"requests", "request"},
                                                                             {"limits", "limit"}};

Value from_knative(const Value& value) { return given_by("Knative", value); }

Value knative_settings(const Cluster& cluster, std::string_view name) {
  const auto config = operator_config(cluster, name);
  if (!config || holds_withheld(config["data"].without("_example"))) return {};
  return given_by(actor_of(config), config["data"].without("_example"));
}

bool is_feature_on(const KnativeConfig& config, std::string_view feature) {
  const auto flag = lowercase(config.features[feature].text());
  return !flag.empty() && flag != "disabled";
}

Value with_names(const Value& spec, std::string_view list, std::string_view stem) {
  const auto is_taken = [&](const std::string& name) {
    return item_named(spec["containers"], name) || item_named(spec["initContainers"], name);
  };
  int next = 0;
  return spec.with(list, each_changed(spec[list], [&](const Value& container) {
                     if (!container["name"].empty()) return container;
                     std::string name(stem);
                     if (spec[list].items().size() > 1 || is_taken(name)) {
                       do name = fmt::format("{}-{}", stem, next++);
                       while (is_taken(name));
                     }
                     return container.with("name", Value::string(name).with_span(container["image"].span()));
                   }));
}

Value with_secure_defaults(const Value& container, const Value& spec, const KnativeConfig& config) {
  const auto flag = lowercase(config.features["secure-pod-defaults"].text());
  if (flag != "enabled" && flag != "allowrootbounded") return container;
  auto context = literal(R"({"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]}})");
  if (!spec["securityContext"]["seccompProfile"])
    context = context.with({"seccompProfile", "type"}, Value::string("RuntimeDefault"));
  if (flag == "enabled" && !spec["securityContext"]["runAsNonRoot"])
    context = context.with("runAsNonRoot", Value::boolean(true));
  if (!container["securityContext"]["capabilities"] &&
      container["ports"].at(0)["containerPort"].integer_or(1024) < 1024)
    context = context.with({"capabilities", "add"}, literal(R"(["NET_BIND_SERVICE"])"));
  return container.with("securityContext", united(from_knative(context), container["securityContext"]));
}

/// The container that takes requests: the only one, or the one with a port.
const Value& serving_container(const Value& spec) {
  const auto& containers = spec["containers"];
  const auto found = std::ranges::find_if(containers.items(), [](const Value& each) { return !each["ports"].empty(); });
  return found != containers.items().end() ? *found : containers.at(0);
}

/// Knative's probes may leave their port out, and Kubernetes' may not.
Value with_probe_ports(Value container, const Value& port) {
  for (const auto* probe : {"readinessProbe", "livenessProbe", "startupProbe"}) {
    for (const auto* handler : {"httpGet", "tcpSocket", "grpc"}) {
      const auto written = container[probe][handler];
      if (written && (written["port"].empty() || written["port"].text() == "0"))
        container = container.with({probe, handler, "port"}, port);
    }
  }
  return container;
}

Value with_container_defaults(Value container, const Value& spec, const KnativeConfig& config) {
  for (const auto resource : k_knative_resources) {
    for (const auto& [side, word] : k_knative_sides) {
      const auto& amount = config.defaults[fmt::format("revision-{}-{}", resource, word)];
      if (!amount.empty() && !container["resources"][side][resource])
        container = container.with({"resources", side, resource}, amount);
    }
  }
  container = container.with(
      "volumeMounts", each_changed(container["volumeMounts"], [&](const Value& mount) {
        const auto& volume = item_named(spec["volumes"], mount["name"].text());
        const bool is_writable = volume["emptyDir"] || volume["persistentVolumeClaim"] || volume["ephemeral"];
        return is_writable || mount["readOnly"].is_true() ? mount
                                                          : mount.with("readOnly", from_knative(Value::boolean(true)));
      }));
  const auto& server = serving_container(spec);
  const auto& written_port = server["ports"].at(0)["containerPort"];
  const auto port = written_port.integer_or(0) != 0 ? written_port : from_knative(Value::integer(8080));
  if (container["name"] == server["name"]) {
    const auto probe = container["readinessProbe"];
    if (!probe["httpGet"] && !probe["tcpSocket"] && !probe["grpc"] && !probe["exec"])
      container = container.with({"readinessProbe", "tcpSocket"}, from_knative(Value::object()));
    container = container.with("ports", Value::array({Value::object({{"containerPort", port}})}));
  }
  return with_secure_defaults(with_probe_ports(container, port), spec, config);
}

/// A share of the serving container's amount, within Knative's bounds for it. Missing if there is no such amount.
Value share_of(const Value& amount, const Value& percentage, std::string_view side, std::string_view resource) {
  static const auto k_bounds = literal(R"({"requests": {"cpu": ["25m", "100m"], "memory": ["50Mi", "200Mi"]},
                                           "limits": {"cpu": ["40m", "500m"], "memory": ["200Mi", "500Mi"]}})");
  const auto& bounds = k_bounds[side][resource];
  const auto whole = Quantity::parse(amount.text());
  const auto percent = Quantity::parse(percentage.text());
  if (!bounds || !whole || !percent || whole->is_zero()) return {};
  const auto milli = static_cast<double>(whole->milli()) * (static_cast<double>(percent->milli()) / 1000 / 100);
  const auto share = Quantity::of_milli(static_cast<std::int64_t>(std::clamp(milli, 0.0, 1e15)));
  const auto bounded = std::clamp(share, *Quantity::parse(bounds.at(0).text()), *Quantity::parse(bounds.at(1).text()));
  return given_by("Knative", Value::string(bounded.str()), percentage.span());
}

Value queue_proxy(const Value& revision_template, const KnativeConfig& config) {
  static const auto k_fuller = from_knative(
      literal(R"({"requests": {"cpu": "25m", "memory": "400Mi"}, "limits": {"cpu": "1", "memory": "800Mi"}})"));
  static const auto k_plain = literal(R"({"name": "queue-proxy", "image": "knative.dev/serving/cmd/queue",
    "resources": {"requests": {"cpu": "25m"}},
    "securityContext": {"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "runAsNonRoot": true,
                        "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"}}})");
  constexpr std::string_view k_prefix = "queue.sidecar.serving.knative.dev/";
  const auto& annotations = revision_template["metadata"]["annotations"];
  auto percentage = annotations[fmt::format("{}resource-percentage", k_prefix)];
  if (!percentage) percentage = annotations[fmt::format("{}resourcePercentage", k_prefix)];
  const auto& served = serving_container(revision_template["spec"])["resources"];

  auto proxy = k_plain;
  if (const auto& image = config.deployment["queue-sidecar-image"]; !image.empty()) proxy = proxy.with("image", image);
  if (lowercase(config.features["queueproxy.resource-defaults"].text()) == "enabled")
    proxy = proxy.with("resources", k_fuller);
  for (const auto resource : k_knative_resources) {
    for (const auto& [side, word] : k_knative_sides) {
      for (const auto& amount : {config.deployment[fmt::format("queue-sidecar-{}-{}", resource, word)],
                                 share_of(served[side][resource], percentage, side, resource),
                                 annotations[fmt::format("{}{}-resource-{}", k_prefix, resource, word)]}) {
        if (Quantity::parse(amount.text())) proxy = proxy.with({"resources", side, resource}, amount);
      }
    }
  }
  return from_knative(proxy);
}

Value spread_over_nodes(std::string_view revision) {
  const auto term = literal(R"({"weight": 100, "podAffinityTerm": {"topologyKey": "kubernetes.io/hostname"}})")
                        .with({"podAffinityTerm", "labelSelector", "matchLabels", "serving.knative.dev/revision"},
                              Value::string(revision));
  return from_knative(Value::object().with({"podAntiAffinity", "preferredDuringSchedulingIgnoredDuringExecution"},
                                           Value::array({term})));
}

}  // namespace

KnativeConfig::KnativeConfig(const Cluster& cluster)
    : features(knative_settings(cluster, "config-features")),
      deployment(knative_settings(cluster, "config-deployment")),
      defaults(knative_settings(cluster, "config-defaults")),
      autoscaler(knative_settings(cluster, "config-autoscaler")) {}

Value with_revision_defaults(const Value& revision_template, const KnativeConfig& config) {
  const auto named = with_names(with_names(revision_template["spec"], "containers", "user-container"), "initContainers",
                                "init-container");
  const auto complete = [&](const Value& container) { return with_container_defaults(container, named, config); };
  const auto secure = [&](const Value& container) { return with_secure_defaults(container, named, config); };
  return revision_template.with("spec", named.with("containers", each_changed(named["containers"], complete))
                                            .with("initContainers", each_changed(named["initContainers"], secure)));
}

Value revision_pod(const Value& revision_template, std::string_view service, std::string_view revision,
                   const KnativeConfig& config) {
  auto spec = revision_template["spec"];
  for (const auto* own :
       {"containerConcurrency", "timeoutSeconds", "responseStartTimeoutSeconds", "idleTimeoutSeconds"})
    spec = spec.without(own);
  spec = spec.with("containers", spec["containers"].appended(queue_proxy(revision_template, config)));
  if (!spec["affinity"] && config.deployment["default-affinity-type"].text() != "none")
    spec = spec.with("affinity", spread_over_nodes(revision));

  const auto label = [](std::string_view text) { return from_knative(Value::string(text)); };
  auto labels = revision_template["metadata"]["labels"]
                    .with("serving.knative.dev/service", label(service))
                    .with("serving.knative.dev/configuration", label(service))
                    .with("serving.knative.dev/revision", label(revision));
  if (!labels["app"]) labels = labels.with("app", label(revision));
  const auto metadata =
      Value::object({{"labels", labels}}).with("annotations", revision_template["metadata"]["annotations"]);
  return revision_template.with("metadata", metadata).with("spec", spec);
}

std::optional<Refusal> disabled_fields(const Value& revision_template, const KnativeConfig& config) {
  if (!config.features) return {};
  Refusal refusal{"Knative", {}, true};
  std::vector<std::string> paths;
  std::vector<std::string> features;
  for (const std::string_view field :
       {"affinity", "dnsConfig", "dnsPolicy", "hostAliases", "hostIPC", "hostNetwork", "hostPID", "initContainers",
        "nodeSelector", "priorityClassName", "runtimeClassName", "schedulerName", "securityContext",
        "shareProcessNamespace", "tolerations", "topologySpreadConstraints"}) {
    const auto& value = revision_template["spec"][field];
    const auto feature = "kubernetes.podspec-" + (field == "initContainers" ? "init-containers" : lowercase(field));
    if (value.empty() || value.is_false() || is_feature_on(config, feature)) continue;
    if (field == "securityContext" && is_feature_on(config, "secure-pod-defaults")) continue;
    paths.push_back(fmt::format("spec.template.spec.{}", field));
    features.push_back(feature);
    refusal.culprits.push_back({value, "needs the feature " + feature});
  }
  if (paths.empty()) return {};
  refusal.message = R"(admission webhook "validation.webhook.serving.knative.dev" denied the request: )"
                    "validation failed: must not set the field(s): " +
                    join(paths, ", ");
  refusal.help =
      fmt::format("set {} to \"enabled\" in Knative's ConfigMap config-features", abridged(features, features.size()));
  return refusal;
}

}  // namespace podfit::serving

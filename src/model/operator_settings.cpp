#include "model/operator_settings.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/building.hpp"
#include "document/yaml.hpp"
#include "model/withheld.hpp"

namespace podfit {
namespace {

constexpr std::string_view k_istio_config_map = "istio-sidecar-injector";
constexpr std::string_view k_kserve_config_map = "inferenceservice-config";
constexpr std::string_view k_knative_config_maps[] = {"config-autoscaler", "config-defaults", "config-deployment",
                                                      "config-features"};
constexpr std::string_view k_kserve_keys[] = {
    "agent", "deploy", "explainers", "inferenceService", "security", "storageInitializer"};

/// Each starts with the key of the ConfigMap whose document holds it.
constexpr std::string_view k_mesh_fields[] = {"config.alwaysInjectSelector",
                                              "config.neverInjectSelector",
                                              "config.policy",
                                              "values.cniEnabled",
                                              "values.global.hub",
                                              "values.global.proxy.privileged",
                                              "values.global.proxy.resources",
                                              "values.global.tag",
                                              "values.istio_cni.enabled",
                                              "values.pilot.cni.enabled",
                                              "values.proxy.nativeSidecar",
                                              "values.proxy.resources",
                                              "values.proxyInit.resources",
                                              "values.proxyInit.runAsRoot"};

Value with_field_of(const Value& kept, const Value& document, std::span<const std::string_view> path) {
  if (!document) return kept;
  if (path.empty()) return placed_at(document, {});
  const auto inner = with_field_of(kept[path.front()], document[path.front()], path.subspan(1));
  return inner ? kept.with(path.front(), inner) : kept;
}

Value mesh_fields_in(std::string_view key, std::string_view text) {
  const SourceFile file("", std::string(text));
  std::vector<Finding> dropped;
  const auto documents = parse_yaml_or_json(file, dropped);
  Value kept;
  for (const auto field : k_mesh_fields) {
    const auto path = split(field, '.');
    if (documents && !documents->empty() && path.front() == key)
      kept = with_field_of(kept, documents->front(), std::span(path).subspan(1));
  }
  return kept;
}

}  // namespace

std::string istio_config_map(std::string_view istiod) {
  return std::string(k_istio_config_map).append(istiod.starts_with("istiod-") ? istiod.substr(istiod.find('-')) : "");
}

Value mesh_settings(const Value& config_map) {
  const auto name = config_map["metadata"]["name"].text();
  if (config_map["kind"].text() != "ConfigMap" ||
      (name != k_linkerd_config_map && !name.starts_with(k_istio_config_map)))
    return {};
  // Istio's is large, and every meshed workload asks for the same.
  thread_local std::pair<Value, Value> last;
  if (last.first.same_node(config_map)) return last.second;
  auto settings = Value::object();
  for (const auto* key : {"config", "values"}) {
    const auto text = config_map["data"][key].text();
    settings = settings.with(key, is_withheld(text) ? config_map["status"][key] : mesh_fields_in(key, text));
  }
  last = {config_map, settings};
  return settings;
}

Value with_mesh_settings(const Value& config_map) {
  const auto settings = mesh_settings(config_map);
  return settings.empty() ? config_map : config_map.with("status", settings);
}

bool is_operator_setting(const Value& config_map, std::string_view key) {
  const auto& metadata = config_map["metadata"];
  if (config_map["kind"].text() != "ConfigMap") return false;
  if (metadata["name"].text() == k_kserve_config_map) return std::ranges::count(k_kserve_keys, key) > 0;
  // Others use the same names.
  const bool is_knatives = metadata["namespace"].text() == "knative-serving" ||
                           metadata["labels"]["app.kubernetes.io/name"].text() == "knative-serving";
  return is_knatives && key != "_example" && std::ranges::count(k_knative_config_maps, metadata["name"].text()) > 0;
}

std::vector<std::string> settings_behind(const Value& webhook) {
  const auto name = webhook["name"].text();
  if (name.ends_with("sidecar-injector.istio.io"))
    return {istio_config_map(webhook["clientConfig"]["service"]["name"].text())};
  if (name == "linkerd-proxy-injector.linkerd.io") return {std::string(k_linkerd_config_map)};
  if (name.find(".kserve-webhook-server.") != k_nowhere) return {std::string(k_kserve_config_map)};
  if (name == "webhook.serving.knative.dev")
    return {std::begin(k_knative_config_maps), std::end(k_knative_config_maps)};
  return {};
}

}  // namespace podfit

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "admission/webhook/mesh.hpp"
#include "base/text.hpp"
#include "document/json.hpp"
#include "model/operator_settings.hpp"

namespace podfit::admission {
namespace {

constexpr std::string_view k_istio_switch = "sidecar.istio.io/inject";

bool is_selected_by_shipped_istio(const Value& pod_labels, const Value& namespace_labels) {
  if (pod_labels[k_istio_switch].text() == "false") return false;
  if (const auto& legacy = namespace_labels["istio-injection"]) return legacy.text() == "enabled";
  return namespace_labels["istio.io/rev"] || pod_labels["istio.io/rev"] || pod_labels[k_istio_switch].text() == "true";
}

/// The injector's own decision, once it is called.
bool istio_wants(const Request& request, const Value& config) {
  constexpr std::string_view k_ignored[] = {"kube-node-lease", "kube-public", "kube-system", "local-path-storage"};
  const auto& metadata = request.object["metadata"];
  if (request.spec()["hostNetwork"].is_true() || std::ranges::count(k_ignored, request.namespace_name) > 0 ||
      metadata["annotations"]["sidecar.istio.io/status"])
    return false;
  const auto asked =
      lowercase(metadata[metadata["labels"][k_istio_switch] ? "labels" : "annotations"][k_istio_switch].text());
  if (!asked.empty()) return asked == "true" || asked == "y" || asked == "yes" || asked == "on";
  const auto selects = [&](std::string_view list) {
    return std::ranges::any_of(config[list].items(), [&](const Value& selector) {
      return !selector.empty() && Selector::decode(selector).matches(Labels(metadata["labels"]));
    });
  };
  return !selects("neverInjectSelector") && (selects("alwaysInjectSelector") || config["policy"].text() != "disabled");
}

/// Whether a text such as `1.26.3` or `v1.32.1-eks` names a release before `1.<minor>`.
bool is_before_minor(std::string_view version, std::int64_t minor) {
  const auto parts = split(version, '.');
  return parts.size() > 1 && (parts[0] == "1" || parts[0] == "v1") && parse_integer(parts[1]).value_or(minor) < minor;
}

/// Since 1.27 the default is `auto`: native if every kubelet is 1.33 or newer.
bool istio_is_native(const Request& request, const Value& istiod, std::string_view version) {
  const auto asked = request.object["metadata"]["annotations"]["sidecar.istio.io/nativeSidecar"].text();
  if (!asked.empty() && !is_before_minor(version, 24)) return asked != "false";
  std::string_view mode = is_before_minor(version, 27) ? "false" : "auto";
  for (const auto& variable : istiod["env"].items()) {
    if (variable["name"].text() == "ENABLE_NATIVE_SIDECARS") mode = variable["value"].text();
  }
  if (mode == "true" || mode == "false") return mode == "true";
  return std::ranges::none_of(request.cluster.nodes(),
                              [](const Node& node) { return is_before_minor(node.kubelet_version.text(), 33); });
}

/// Any one annotation discards all four defaults. Nothing if one is no quantity.
std::optional<Value> istio_resources(Request& request, const Injection& injection, const Value& configured) {
  static const auto k_shipped =
      *parse_json(R"({"requests":{"cpu":"100m","memory":"128Mi"},"limits":{"cpu":"2000m","memory":"1024Mi"}})");
  Value resources;
  for (const auto& [name, side, resource] : {std::tuple{"proxyCPU", "requests", "cpu"},
                                             {"proxyMemory", "requests", "memory"},
                                             {"proxyCPULimit", "limits", "cpu"},
                                             {"proxyMemoryLimit", "limits", "memory"}}) {
    const auto key = fmt::format("sidecar.istio.io/{}", name);
    const auto& written = request.object["metadata"]["annotations"][key];
    if (!written) continue;
    if (!Quantity::parse(written.text())) {
      request.unknowns.push_back(
          fmt::format("its annotation {} is no quantity, which {} cannot use", key, injection.actor()));
      return std::nullopt;
    }
    resources = resources.with({side, resource}, copied_from(injection.actor(), key, written));
  }
  if (resources) return resources;
  return injection.is_assumed ? resources_from(injection, "shipped default", k_shipped)
                              : resources_from(injection, "global.proxy.resources", configured);
}

Value istio_security(bool is_privileged, bool is_root, std::initializer_list<std::string_view> added) {
  auto capabilities = Value::object({{"drop", Value::array({Value::string("ALL")})}});
  for (const auto each : added)
    capabilities = capabilities.with("add", capabilities["add"].appended(Value::string(each)));
  return Value::object({{"allowPrivilegeEscalation", Value::boolean(is_privileged)},
                        {"privileged", Value::boolean(is_privileged)},
                        {"capabilities", capabilities},
                        {"runAsNonRoot", Value::boolean(!is_root)},
                        {"runAsUser", Value::integer(is_root ? 0 : 1337)}});
}

/// A pod customises what is injected by declaring a container of the same name.
Value with_declared(const Value& injected, const Value& declared) {
  if (!injected.is_object() || !declared.is_object()) return declared ? declared : injected;
  auto merged = injected;
  for (const auto& [key, value] : declared.members()) {
    if (key != "image" || value.text() != "auto") merged = merged.with(key, with_declared(injected[key], value));
  }
  return merged;
}

Value customised(const Value& container, const Value& spec) {
  for (const auto* list : {"containers", "initContainers"}) {
    for (const auto& each : spec[list].items()) {
      if (container && each["name"] == container["name"]) return with_declared(container, each);
    }
  }
  return container;
}

}  // namespace

void inject_istio(Request& request) {
  if (request.old || kind_of(request.object) != "Pod") return;
  const auto metadata = request.object["metadata"];
  const auto space = request.namespace_object()["metadata"]["labels"];
  const auto service = injector_for(request, k_istio_webhook, is_selected_by_shipped_istio(metadata["labels"], space));
  if (!service) return;

  const auto revision = (space["istio.io/rev"] ? space : metadata["labels"])["istio.io/rev"].str();
  auto control_plane = (*service)["name"].str();
  if (!control_plane.starts_with("istiod"))
    control_plane = revision.empty() || revision == "default" ? "istiod" : "istiod-" + revision;
  const auto home = (*service)["namespace"].empty() ? "istio-system" : (*service)["namespace"].str();
  const auto& objects = request.cluster.objects();
  const auto settings = mesh_settings(objects.find("ConfigMap", home, istio_config_map(control_plane)));
  if (!istio_wants(request, settings["config"])) return;
  if (const auto& chosen = metadata["annotations"]["inject.istio.io/templates"]; chosen && chosen.text() != "sidecar") {
    request.trail.note({"Istio's sidecar injector", "podfit has only its template \"sidecar\"", chosen.span()});
    if (std::ranges::count(split(chosen.text(), ','), "sidecar") == 0) return;
  }

  const auto& values = settings["values"];
  Injection injection{.mesh = "Istio", .prefix = "istio-", .overrides = "istio.io/", .is_assumed = !values};
  const auto resources = istio_resources(request, injection, values["global"]["proxy"]["resources"]);
  if (!resources) return;
  const auto istiod = objects.find("Deployment", home, control_plane)["spec"]["template"]["spec"]["containers"].at(0);
  const auto tag = values["global"]["tag"] ? values["global"]["tag"].text() : split(istiod["image"].text(), ':').back();
  const auto hub = values["global"]["hub"] ? values["global"]["hub"].text() : "istio";
  const auto container = [&](std::string_view name, Value security) {
    return Value::object({{"name", Value::string(name)},
                          {"image", Value::string(fmt::format("{}/proxyv2{}{}", hub, tag.empty() ? "" : ":", tag))},
                          {"resources", *resources},
                          {"securityContext", std::move(security)}});
  };
  const bool is_privileged = values["global"]["proxy"]["privileged"].is_true();
  const bool has_cni = values ? values["pilot"]["cni"]["enabled"].is_true() || values["istio_cni"]["enabled"].is_true()
                              : objects.find("DaemonSet", home, "istio-cni-node") ||
                                    objects.find("DaemonSet", "kube-system", "istio-cni-node");
  const auto mode = metadata["annotations"]["sidecar.istio.io/interceptionMode"].text();
  if (mode != "NONE") {
    injection.init = has_cni ? container("istio-validation", istio_security(is_privileged, false, {}))
                             : container("istio-init", istio_security(is_privileged, true, {"NET_ADMIN", "NET_RAW"}));
  }
  injection.proxy = container("istio-proxy", mode == "TPROXY" ? istio_security(is_privileged, true, {"NET_ADMIN"})
                                                              : istio_security(is_privileged, false, {}));
  injection.init = customised(injection.init, request.spec());
  injection.proxy = customised(injection.proxy, request.spec());
  injection.is_native = istio_is_native(request, istiod, tag);
  injection.init_is_last = !injection.is_native && !has_cni;
  inject(request, injection);
}

}  // namespace podfit::admission

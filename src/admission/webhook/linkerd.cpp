#include <fmt/core.h>

#include <algorithm>

#include "admission/webhook/mesh.hpp"
#include "document/json.hpp"
#include "model/operator_settings.hpp"

namespace podfit::admission {
namespace {

/// A pod inherits each of Linkerd's annotations from its namespace.
struct LinkerdAnnotations {
  Value own;
  Value inherited;

  const Value& operator[](std::string_view key) const { return own[key] ? own[key] : inherited[key]; }
};

bool linkerd_wants(const Value& spec, const LinkerdAnnotations& annotations) {
  const auto asked = annotations["linkerd.io/inject"].text();
  const auto is_proxy = [](const Value& container) { return is_mesh_container(container["name"].text()); };
  return (asked == "enabled" || asked == "ingress") && !spec["hostNetwork"].is_true() &&
         std::ranges::none_of(spec["containers"].items(), is_proxy) &&
         std::ranges::none_of(spec["initContainers"].items(), is_proxy);
}

/// The chart has `cpu: {request, limit}`. Each annotation overrides one value, and one that is no quantity is ignored.
Value linkerd_resources(const Injection& injection, const Value& configured, const LinkerdAnnotations& annotations) {
  auto resources = Value::object();
  for (const auto* resource : {"cpu", "memory", "ephemeral-storage"}) {
    for (const std::string side : {"request", "limit"}) {
      const auto key = fmt::format("config.linkerd.io/proxy-{}-{}", resource, side);
      const bool is_overridden = Quantity::parse(annotations[key].text()).has_value();
      const auto& amount = is_overridden ? annotations[key] : configured[resource][side];
      if (amount.text().empty()) continue;
      resources = resources.with({side + 's', resource},
                                 copied_from(injection.actor(), is_overridden ? key : "linkerd-config", amount));
    }
  }
  return resources;
}

bool linkerd_is_native(const Value& values, const LinkerdAnnotations& annotations) {
  for (const auto* stage : {"", "beta.", "alpha."}) {
    const auto asked = annotations[fmt::format("config.{}linkerd.io/proxy-enable-native-sidecar", stage)].text();
    if (asked == "true" || asked == "false") return asked == "true";
  }
  return !values || values["proxy"]["nativeSidecar"].is_true();
}

}  // namespace

void inject_linkerd(Request& request) {
  if (request.old || kind_of(request.object) != "Pod") return;
  const auto space = request.namespace_object()["metadata"];
  const LinkerdAnnotations annotations{request.object["metadata"]["annotations"], space["annotations"]};
  if (!linkerd_wants(request.spec(), annotations)) return;
  const bool is_selected = space["labels"]["config.linkerd.io/admission-webhooks"].text() != "disabled" &&
                           request.namespace_name != "kube-system" && request.namespace_name != "cert-manager";
  const auto service = injector_for(request, k_linkerd_webhook, is_selected);
  if (!service) return;

  const auto home = (*service)["namespace"].empty() ? "linkerd" : (*service)["namespace"].str();
  const auto values = mesh_settings(request.cluster.objects().find("ConfigMap", home, k_linkerd_config_map))["values"];
  const bool inherits = std::ranges::any_of(annotations.inherited.members(), [](const Member& each) {
    return each.key.starts_with("config.") && each.key.find("linkerd.io/proxy-") != std::string::npos;
  });
  Injection injection{.mesh = "Linkerd",
                      .prefix = "linkerd-",
                      .overrides = "linkerd.io/",
                      .is_native = linkerd_is_native(values, annotations),
                      .is_assumed = !values && !inherits};

  static const auto k_security = *parse_json(R"({"allowPrivilegeEscalation":false,"readOnlyRootFilesystem":true,
      "runAsNonRoot":true,"runAsUser":65534,"seccompProfile":{"type":"RuntimeDefault"}})");
  const auto resources = linkerd_resources(injection, values["proxy"]["resources"], annotations);
  // The injector hands on the capabilities of the pod's first container.
  const auto capabilities = request.spec()["containers"].at(0)["securityContext"]["capabilities"];
  const auto container = Value::object({{"image", Value::string("linkerd/proxy")}, {"resources", resources}})
                             .with("securityContext", k_security.with("capabilities", capabilities));
  injection.proxy = container.with("name", Value::string("linkerd-proxy"))
                        .with({"securityContext", "runAsUser"}, Value::integer(2102));
  if (values["cniEnabled"].is_true()) {
    injection.init =
        container.with("name", Value::string("linkerd-network-validator"))
            .with({"securityContext", "capabilities"}, Value::object({{"drop", Value::array({Value::string("ALL")})}}));
  } else {
    injection.init = container.with("name", Value::string("linkerd-init"))
                         .with({"securityContext", "capabilities", "add"},
                               Value::array({Value::string("NET_ADMIN"), Value::string("NET_RAW")}));
    if (values["proxyInit"]["runAsRoot"].is_true()) {
      injection.init = injection.init.with({"securityContext", "runAsNonRoot"}, Value::boolean(false))
                           .with({"securityContext", "runAsUser"}, Value::integer(0));
    }
  }
  // Older releases size it by itself.
  if (const auto& own = values["proxyInit"]["resources"]; !own.empty())
    injection.init = injection.init.with("resources", linkerd_resources(injection, own, {}));
  injection.init_is_last = !injection.is_native && !values["cniEnabled"].is_true();
  inject(request, injection);
}

}  // namespace podfit::admission

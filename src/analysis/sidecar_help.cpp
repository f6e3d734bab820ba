#include "analysis/sidecar_help.hpp"

#include <fmt/core.h>

#include "admission/webhook/mesh.hpp"
#include "base/text.hpp"
#include "model/resources.hpp"

namespace podfit {
namespace {

/// Missing if no mesh has added one.
Value mesh_proxy_of(const Value& pod_spec) {
  for (const auto& container : all_containers(pod_spec)) {
    const auto name = container["name"].text();
    if (container.origin() != nullptr && admission::is_mesh_container(name) && name.ends_with("-proxy"))
      return container;
  }
  return {};
}

std::string proxy_size_help(const Value& proxy, std::string_view resource) {
  if (proxy["name"].text() == "linkerd-proxy") {
    return fmt::format(
        "size Linkerd's containers with the annotations config.linkerd.io/proxy-{0}-request and proxy-{0}-limit, on "
        "the "
        "pod or its namespace",
        resource);
  }
  if (resource != "cpu" && resource != "memory") return {};
  return "size Istio's containers with the pod annotations sidecar.istio.io/proxyCPU, proxyCPULimit, proxyMemory and "
         "proxyMemoryLimit; set all four, since any one of them discards the defaults";
}

std::string proxy_security_help(std::string_view message) {
  if (message.find("\"istio-init\"") != k_nowhere)
    return "istio-init needs these rights; install Istio's CNI node agent, and the unprivileged istio-validation "
           "replaces it";
  if (message.find("\"linkerd-init\"") != k_nowhere) {
    return "linkerd-init needs these rights; install Linkerd's CNI plugin with cniEnabled, and the unprivileged "
           "linkerd-network-validator replaces it";
  }
  return {};
}

}  // namespace

std::string sidecar_help(const Value& pod_spec, std::string_view side, std::string_view resource, Quantity excess) {
  const auto proxy = mesh_proxy_of(pod_spec);
  const auto& amount = proxy["resources"][side][resource];
  return amount && quantity_of(amount) > excess ? proxy_size_help(proxy, resource) : std::string();
}

std::string sidecar_help(const Value& pod_spec, const Refusal& refusal) {
  const auto proxy = mesh_proxy_of(pod_spec);
  if (!proxy) return {};
  if (refusal.plugin == "PodSecurity") return proxy_security_help(refusal.message);
  for (const auto& bound : refusal.bounds) {
    std::string_view resource = bound.resource;
    const auto* side = resource.starts_with("limits.") || bound.field == "max" ? "limits" : "requests";
    if (resource.starts_with("limits.") || resource.starts_with("requests."))
      resource.remove_prefix(resource.find('.') + 1);
    if (admission::is_mesh_container(bound.container)) return proxy_size_help(proxy, resource);
    if (bound.field == "required" && !proxy["resources"][side][resource]) return proxy_size_help(proxy, resource);
    if (!bound.container.empty() || (bound.field != "hard" && bound.field != "max")) continue;
    auto help = sidecar_help(pod_spec, side, resource, bound.used + bound.asked - quantity_of(bound.bound));
    if (!help.empty()) return help;
  }
  return {};
}

}  // namespace podfit

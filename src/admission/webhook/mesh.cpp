#include "admission/webhook/mesh.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/observed.hpp"
#include "admission/webhook/live_kin.hpp"
#include "admission/webhook/matching.hpp"
#include "base/text.hpp"

namespace podfit::admission {
namespace {

bool has_same_overrides(const Value& a, const Value& b, std::string_view mark) {
  const auto is_within = [&](const Value& pod, const Value& other) {
    const auto is_proxy = [](const Value& container) { return is_mesh_container(container["name"].text()); };
    return std::ranges::none_of(pod["spec"]["containers"].items(), is_proxy) &&
           std::ranges::all_of(pod["metadata"]["annotations"].members(), [&](const Member& each) {
             return each.key.find(mark) == k_nowhere || other["metadata"]["annotations"][each.key] == each.value;
           });
  };
  return is_within(a, b) && is_within(b, a);
}

/// False if no live pod shows the sidecar that this one will get.
bool inject_as_observed(Request& request, const Injection& injection) {
  const auto kin = live_kin(request);
  if (!kin || !has_same_overrides(kin->submitted, request.object, injection.overrides)) return false;
  const auto actor = fmt::format("{}, as observed in pod {}", injection.actor(), kin->pod["metadata"]["name"].text());
  const auto changed = with_containers_of(*kin, request.object, actor, [&](std::string_view name) {
    return is_mesh_container(name) && name.starts_with(injection.prefix);
  });
  return take_observed(request, actor, changed);
}

}  // namespace

bool is_mesh_container(std::string_view name) {
  constexpr std::string_view k_names[] = {"istio-init",   "istio-proxy",   "istio-validation",
                                          "linkerd-init", "linkerd-proxy", "linkerd-network-validator"};
  return std::ranges::count(k_names, name) > 0;
}

std::optional<Value> injector_for(const Request& request, std::string_view webhook, bool is_selected_as_shipped) {
  const auto is_it = [&](const Value& each) { return each["name"].text().ends_with(webhook); };
  const auto is_installed =
      std::ranges::any_of(request.cluster.objects().list(k_mutating_configuration),
                          [&](const Value& each) { return std::ranges::any_of(each["webhooks"].items(), is_it); });
  if (!is_installed) {
    const bool is_assumed = is_selected_as_shipped && !request.cluster.shows(k_mutating_configuration);
    return is_assumed ? std::optional(Value::object()) : std::nullopt;
  }
  // Every selector may match a namespace that cannot be seen, which is no ground for adding a container.
  if (!request.namespace_object() && !is_selected_as_shipped) return std::nullopt;
  for (const auto& called : webhooks_called_for(request, k_mutating_configuration)) {
    if (is_it(called.webhook)) return called.webhook["clientConfig"]["service"];
  }
  return std::nullopt;
}

Value resources_from(const Injection& injection, const std::string& field, const Value& resources) {
  auto result = Value::object();
  for (const auto* side : {"requests", "limits"}) {
    for (const auto& [resource, amount] : resources[side].members()) {
      if (!amount.text().empty()) result = result.with({side, resource}, copied_from(injection.actor(), field, amount));
    }
  }
  return result;
}

void inject(Request& request, const Injection& injection) {
  if (injection.is_assumed && inject_as_observed(request, injection)) return;
  const auto proxy =
      injection.is_native ? injection.proxy.with("restartPolicy", Value::string("Always")) : injection.proxy;
  const auto own = [&](std::string_view list) {
    std::vector<Value> kept;
    for (const auto& each : request.spec()[list].items()) {
      if (each["name"] != proxy["name"] && each["name"] != injection.init["name"]) kept.push_back(each);
    }
    return kept;
  };
  auto inits = own("initContainers");
  auto containers = own("containers");
  const auto mark = [&](const Value& container) {
    return stamped(container, {Origin::Kind::Admission, injection.actor()});
  };
  // A pod of nothing but the proxy must keep it among its containers.
  if (containers.empty() || !injection.is_native) {
    containers.push_back(mark(injection.proxy));
  } else {
    inits.insert(inits.begin(), mark(proxy));
  }
  if (injection.init) inits.insert(injection.init_is_last ? inits.end() : inits.begin(), mark(injection.init));
  const auto spec = request.spec()
                        .with("containers", Value::array(std::move(containers), request.spec()["containers"].span()))
                        .with("initContainers", inits.empty() ? Value() : Value::array(std::move(inits)));
  request.mutate(injection.actor(), request.object.with("spec", spec));
}

}  // namespace podfit::admission

#pragma once

#include <optional>

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Istio has several, whose names all end like this.
inline constexpr std::string_view k_istio_webhook = "sidecar-injector.istio.io";
inline constexpr std::string_view k_linkerd_webhook = "linkerd-proxy-injector.linkerd.io";

void inject_istio(Request& request);
void inject_linkerd(Request& request);

/// Whether a mesh's injector gives a container this name.
bool is_mesh_container(std::string_view name);

/// What a mesh's injector is about to add to a pod.
struct Injection {
  std::string_view mesh;            ///< "Istio".
  std::string_view prefix = {};     ///< Of its containers' names.
  std::string_view overrides = {};  ///< What the keys of its annotations have in them.
  Value init = {};                  ///< The container that sets up or checks the network, if there is one.
  Value proxy = {};
  bool is_native = false;
  bool init_is_last = false;
  bool is_assumed = false;  ///< It rests on the shipped defaults, so that a live pod knows better.

  std::string actor() const { return std::string(mesh) + "'s sidecar injector"; }
};

/// The Service behind the mesh's webhook, if that is called for this new pod. Where the cluster shows no webhooks, it
/// is an empty one if `is_selected_as_shipped`.
std::optional<Value> injector_for(const Request& request, std::string_view webhook, bool is_selected_as_shipped);

/// `requests` and `limits`, each amount with the injector as its origin, and `field` as where that took it from.
Value resources_from(const Injection& injection, const std::string& field, const Value& resources);

void inject(Request& request, const Injection& injection);

}  // namespace podfit::admission

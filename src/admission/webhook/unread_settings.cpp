#include "admission/webhook/unread_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/kserve/config.hpp"
#include "admission/webhook/matching.hpp"
#include "admission/webhook/mesh.hpp"
#include "base/text.hpp"
#include "model/operator_settings.hpp"

namespace podfit::admission {
namespace {

/// Whether the pod rests on the settings of the program that this webhook belongs to.
bool rests_on_settings_of(const Value& webhook, const Request& request) {
  const auto name = webhook["name"].text();
  const auto& labels = request.object["metadata"]["labels"];
  if (name.find(".kserve-webhook-server.") != k_nowhere)
    return labels[serving::k_service_label] || labels["app.kubernetes.io/part-of"].text() == "llminferenceservice";
  if (name == "webhook.serving.knative.dev") return static_cast<bool>(labels["serving.knative.dev/revision"]);
  if (name != k_linkerd_webhook && !name.ends_with(k_istio_webhook)) return false;
  // A sidecar that is taken from a live pod has another actor.
  const auto actor = Injection{.mesh = name == k_linkerd_webhook ? "Linkerd" : "Istio"}.actor();
  return std::ranges::count(request.trail.layers, actor, &Trail::Layer::actor) > 0 &&
         selects_namespace(webhook["namespaceSelector"], request) && selects_object(webhook["objectSelector"], request);
}

}  // namespace

void note_unread_settings(Request& request) {
  // A dump that podfit did not take is not expected to hold them.
  if (!request.cluster.coverage().withholds || request.old || request.object["kind"].text() != "Pod") return;
  const auto& objects = request.cluster.objects();
  for (const auto& configuration : objects.list(k_mutating_configuration)) {
    for (const auto& webhook : configuration["webhooks"].items()) {
      const auto home = webhook["clientConfig"]["service"]["namespace"].text();
      if (home.empty() || !rests_on_settings_of(webhook, request)) continue;
      for (const auto& name : settings_behind(webhook)) {
        if (objects.find("ConfigMap", home, name)) continue;
        request.trail.note(
            {fmt::format("ConfigMap {}/{}", home, name), "it could not be read, so the shipped defaults are assumed"});
      }
    }
  }
}

}  // namespace podfit::admission

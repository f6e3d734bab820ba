#include "admission/webhook/models.hpp"

#include "admission/kserve/webhook.hpp"
#include "admission/kyverno/kyverno.hpp"
#include "admission/webhook/hami.hpp"
#include "admission/webhook/mesh.hpp"

namespace podfit::admission {

std::span<const WebhookModel> webhook_models() {
  static const std::vector<WebhookModel> k_models = {
      {"hami-webhook", mutate_for_hami},
      {"inferenceservice.serving.kserve.io", mutate_kserve_pod, validate_inference_service, true},
      {"istio-sidecar-injector", inject_istio},
      {"kyverno-resource-mutating-webhook-cfg", kyverno::mutate, kyverno::validate, true},
      {"linkerd-proxy-injector-webhook-config", inject_linkerd},
  };
  return k_models;
}

}  // namespace podfit::admission

#include "admission/webhook/models.hpp"

namespace podfit::admission {

std::span<const WebhookModel> webhook_models() {
  static const std::vector<WebhookModel> k_models = {};
  return k_models;
}

}  // namespace podfit::admission

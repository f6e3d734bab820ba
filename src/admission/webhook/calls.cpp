#include "admission/webhook/models.hpp"

namespace podfit::admission {

void call_mutating_webhooks(Request& request) {
  for (const auto& model : webhook_models()) {
    if (model.mutate != nullptr && (!request.is_reinvocation || model.is_reinvoked)) model.mutate(request);
  }
}

void call_validating_webhooks(Request& request) {
  for (const auto& model : webhook_models()) {
    if (model.validate != nullptr) model.validate(request);
  }
}

}  // namespace podfit::admission

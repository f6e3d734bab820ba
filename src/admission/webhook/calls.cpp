#include "admission/webhook/models.hpp"
#include "admission/webhook/unmodelled.hpp"
#include "admission/webhook/unread_settings.hpp"

namespace podfit::admission {

void call_mutating_webhooks(Request& request) {
  for (const auto& model : webhook_models()) {
    if (model.mutate == nullptr) continue;
    auto& left = request.left_by[model.configuration];
    if (request.is_reinvocation && (!model.is_reinvoked || left == request.object)) continue;
    model.mutate(request);
    left = request.object;
  }
  note_unread_settings(request);
  note_unmodelled_mutators(request);
}

void call_validating_webhooks(Request& request) {
  for (const auto& model : webhook_models()) {
    if (model.validate != nullptr) model.validate(request);
  }
  note_unmodelled_validators(request);
}

}  // namespace podfit::admission

#pragma once

#include <span>

#include "admission/plugin.hpp"

namespace podfit::admission {

/// A webhook whose work podfit does itself. Each function is shown every object, and picks its own.
struct WebhookModel {
  std::string_view configuration;  ///< The name that its chart gives it, by which the API server orders the calls.
  void (*mutate)(Request&) = nullptr;
  void (*validate)(Request&) = nullptr;
  bool is_reinvoked = false;  ///< `reinvocationPolicy: IfNeeded`.
};

/// In the order of their configurations' names.
std::span<const WebhookModel> webhook_models();

void call_mutating_webhooks(Request& request);
void call_validating_webhooks(Request& request);

}  // namespace podfit::admission

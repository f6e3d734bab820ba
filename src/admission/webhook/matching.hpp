#pragma once

#include "admission/plugin.hpp"

namespace podfit::admission {

/// Whether one of the `rules` of a webhook or a CEL policy is for this kind of object and this operation.
bool rules_cover(const Value& rules, const Request& request);

/// Whether a label selector, which may be absent, lets the request's namespace through. One that cannot be seen may.
bool selects_namespace(const Value& selector, const Request& request);
/// The same for the object's own labels, before or after an update.
bool selects_object(const Value& selector, const Request& request);

/// A webhook that the API server calls for the request. `matchConditions` are taken to hold.
struct CalledWebhook {
  Value configuration;
  Value webhook;
};

/// In the order of the calls. `kind` is that of their configurations.
std::vector<CalledWebhook> webhooks_called_for(const Request& request, std::string_view kind);

inline constexpr std::string_view k_mutating_configuration = "MutatingWebhookConfiguration";

/// Whether podfit does this webhook's work itself, from what the cluster shows.
bool is_modelled_webhook(std::string_view name, const Cluster& cluster);

}  // namespace podfit::admission

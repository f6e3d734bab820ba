#pragma once

#include <map>
#include <string>
#include <vector>

#include "admission/admission.hpp"

namespace podfit::admission {

/// One create request on its way through the plugins. They change `object`, and add what they have to say.
struct Request : Admitted {
  const Cluster& cluster;
  std::string namespace_name;
  bool is_named = false;         ///< The server generates a name only after the mutating plugins have run.
  Value old = {};                ///< Missing unless it is an update.
  bool is_reinvocation = false;  ///< The mutating plugins run a second time, since a webhook has changed the object.
  /// The object as each modelled webhook left it. One is called again only if another has changed it since.
  std::map<std::string_view, Value> left_by = {};

  /// Takes a webhook's result, with the defaults that the server then fills in, and notes it as a layer.
  void mutate(std::string actor, const Value& changed);
  const Value& spec() const { return object["spec"]; }
  void set_spec(std::string_view field, Value value) { object = object.with({"spec", field}, std::move(value)); }
  Value namespace_object() const { return cluster.objects().find("Namespace", {}, namespace_name); }
  /// The reference lasts until the next refusal.
  Refusal& forbid(std::string_view plugin, std::string reason, Value at = {});
};

/// `value` as added by the plugin or object `actor`.
Value added_by(std::string actor, const Value& value);
/// `value`, a field of the object `actor`, as copied into the pod.
Value copied_from(std::string actor, std::string field, const Value& value);

/// Suggests the object that `name` may be a slip for, or else to create it.
std::string missing_object_help(const Request& request, std::string_view kind, std::string_view namespace_name,
                                std::string_view name);

void check_namespace(Request& request);
void add_limit_range_defaults(Request& request);
void check_limit_ranges(Request& request);
void add_service_account(Request& request);
void check_pod_security(Request& request);
void add_namespace_node_selector(Request& request);
void add_priority(Request& request);
void add_default_toleration_seconds(Request& request);
void add_namespace_tolerations(Request& request);
void check_toleration_whitelist(Request& request);
void add_extended_resource_tolerations(Request& request);
void add_default_storage_class(Request& request);
void add_runtime_class(Request& request);
void check_overhead(Request& request);
void check_quota_constraints(Request& request);

}  // namespace podfit::admission

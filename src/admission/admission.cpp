#include "admission/admission.hpp"

#include <fmt/core.h>

#include "admission/plugin.hpp"
#include "base/text.hpp"
#include "model/defaults.hpp"
#include "model/kinds.hpp"
#include "model/validation.hpp"

namespace podfit {
namespace admission {
namespace {

struct Step {
  std::string_view kind;  ///< Empty for every kind.
  void (*run)(Request&);
  std::string_view optional_plugin = {};
};

void prepare_and_validate(Request& request) {
  request.is_named = true;
  if (request.object["kind"].text() == "Pod") request.object = prepared_for_create(request.object);
  if (const auto invalidity = validate(request.object)) request.refusals.push_back(Refusal::from(invalidity));
}

constexpr std::string_view k_claim = "PersistentVolumeClaim";

/// In the API server's order.
constexpr Step k_steps[] = {
    {"", check_namespace},
    {"Pod", add_limit_range_defaults},
    {"Pod", add_service_account},
    {"Pod", add_namespace_node_selector, "PodNodeSelector"},
    {"Pod", add_priority},
    {"Pod", add_default_toleration_seconds},
    {"Pod", add_namespace_tolerations, "PodTolerationRestriction"},
    {"Pod", add_extended_resource_tolerations, "ExtendedResourceToleration"},
    {k_claim, add_default_storage_class},
    {"Pod", add_runtime_class},
    {"", prepare_and_validate},
    {"Pod", check_limit_ranges},
    {k_claim, check_limit_ranges},
    {"Pod", check_pod_security},
    {"Pod", check_toleration_whitelist, "PodTolerationRestriction"},
    {"Pod", check_overhead},
    {"Pod", check_quota_constraints},
};

}  // namespace

Refusal& Request::forbid(std::string_view plugin, std::string reason, Value at) {
  const bool awaits_name = !is_named && object["metadata"]["name"].origin() != nullptr;
  const auto known = awaits_name ? object.with({"metadata", "name"}, Value()) : object;
  auto& refusal = refusals.emplace_back(Refusal{std::string(plugin), forbidden(known, reason)});
  if (!at.is_missing()) refusal.culprits.push_back({std::move(at), std::move(reason)});
  return refusal;
}

Value added_by(std::string actor, const Value& value) {
  return value.with_origin({Origin::Kind::Admission, std::move(actor)});
}

Value copied_from(std::string actor, std::string field, const Value& value) {
  return value.with_origin({Origin::Kind::Admission, std::move(actor), std::move(field), value});
}

std::string missing_object_help(const Request& request, std::string_view kind, std::string_view namespace_name,
                                std::string_view name) {
  const auto objects = request.cluster.objects().list(kind, namespace_name);
  std::vector<std::string_view> names;
  std::optional<std::string_view> meant;
  for (const auto& object : objects) {
    const auto candidate = names.emplace_back(object["metadata"]["name"].text());
    // Charts put a release's name in front, and a RuntimeClass is often called by its handler.
    const bool is_prefixed = candidate.ends_with(fmt::format("-{}", name));
    if (!meant && (is_prefixed || object["handler"].text() == name)) meant = candidate;
  }
  if (!meant) meant = nearest(name, names);
  if (meant)
    return fmt::format("did you mean the {} {}? If not, add {} to the change", kind, quote(*meant), quote(name));
  return fmt::format("add the {} {} to the change, or name one that exists", kind, quote(name));
}

}  // namespace admission

Refusal Refusal::from(const Invalidity& invalidity) {
  Refusal refusal{"validation", invalidity.message, true};
  for (const auto& error : invalidity.errors) {
    // Beside its line, an error needs no path.
    const auto path_end = error.text.find(": ");
    const bool has_path = path_end != std::string::npos && error.text.find(' ') > path_end;
    const bool is_at_field = error.at.span() && !error.at.is_object() && !error.at.is_array();
    const auto text = has_path && is_at_field ? error.text.substr(path_end + 2) : error.text;
    refusal.culprits.push_back({error.at, error.hint.empty() ? text : error.hint});
  }
  return refusal;
}

std::string forbidden(const Value& object, std::string_view reason) {
  const auto name = name_of(object);
  const auto group = api_group(name.api_version);
  const auto* builtin = find_builtin_kind(group, name.kind);
  return fmt::format("{}{}{} {} is forbidden: {}", builtin != nullptr ? builtin->plural : lowercase(name.kind) + 's',
                     group.empty() ? "" : ".", group, quote(name.name), reason);
}

Admitted admit(const Value& object, const Cluster& cluster, const EnabledPlugins& enabled) {
  admission::Request request{{object}, cluster, object["metadata"]["namespace"].str()};
  const auto kind = qualified_kind(object["apiVersion"].text(), object["kind"].text());
  for (const auto& step : admission::k_steps) {
    if (!step.kind.empty() && step.kind != kind) continue;
    if (step.optional_plugin.empty() || enabled.contains(step.optional_plugin)) step.run(request);
  }
  return std::move(static_cast<Admitted&>(request));
}

}  // namespace podfit

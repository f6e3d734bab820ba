#include "admission/admission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "admission/custom_fields.hpp"
#include "admission/plugin.hpp"
#include "admission/webhook/imitation.hpp"
#include "admission/webhook/models.hpp"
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
  std::string_view plugin = {};
  bool is_optional = false;
};

void validate_request(Request& request) {
  for (const auto& invalidity : {validate(request.object, request.old), check_custom_fields(request.object)}) {
    if (invalidity) request.refusals.push_back(Refusal::from(invalidity));
  }
}

void prepare_and_validate(Request& request) {
  request.is_named = true;
  if (request.object["kind"].text() == "Pod") request.object = prepared_for_create(request.object);
  validate_request(request);
}

constexpr std::string_view k_claim = "PersistentVolumeClaim";

/// In the API server's order.
constexpr Step k_mutating_steps[] = {
    {"", check_namespace},
    {"Pod", add_limit_range_defaults, "LimitRanger"},
    {"Pod", add_service_account, "ServiceAccount"},
    {"Pod", add_namespace_node_selector, "PodNodeSelector", true},
    {"Pod", add_priority, "Priority"},
    {"Pod", add_default_toleration_seconds, "DefaultTolerationSeconds"},
    {"Pod", add_namespace_tolerations, "PodTolerationRestriction", true},
    {"Pod", add_extended_resource_tolerations, "ExtendedResourceToleration", true},
    {k_claim, add_default_storage_class, "DefaultStorageClass"},
    {"Pod", add_runtime_class, "RuntimeClass"},
};

constexpr Step k_validating_steps[] = {
    {"", prepare_and_validate},
    {"Pod", check_limit_ranges},
    {k_claim, check_limit_ranges},
    {"Pod", check_pod_security},
    {"Pod", check_toleration_whitelist, "PodTolerationRestriction", true},
    {"Pod", check_overhead},
    {"", call_validating_webhooks},
    {"Pod", check_quota_constraints},
};

std::string layer_name(std::string actor, const Request& request) {
  if (request.is_reinvocation) actor += " (reinvoked)";
  return actor;
}

void run_steps(std::span<const Step> steps, const EnabledPlugins& enabled, Request& request) {
  const auto kind = kind_of(request.object);
  for (const auto& step : steps) {
    if ((!step.kind.empty() && step.kind != kind) || (step.is_optional && !enabled.contains(step.plugin))) continue;
    const auto before = request.object;
    step.run(request);
    if (!step.plugin.empty() && !before.same_node(request.object) && before != request.object)
      request.trail.layers.push_back({layer_name(std::string(step.plugin), request), before, request.object});
  }
}

/// The plugins and then the webhooks, and all of them once more if a webhook changes the object.
void run_mutators(std::span<const Step> steps, const EnabledPlugins& enabled, Request& request) {
  run_steps(steps, enabled, request);
  const auto layers = request.trail.layers.size();
  call_mutating_webhooks(request);
  add_observed_mutations(request, enabled);
  if (request.trail.layers.size() == layers) return;
  request.is_reinvocation = true;
  const auto refusals = std::exchange(request.refusals, {});
  run_steps(steps, enabled, request);
  call_mutating_webhooks(request);
  std::erase_if(request.refusals, [&](const Refusal& again) {
    return std::ranges::count(refusals, again.message, &Refusal::message) > 0;
  });
  request.refusals.insert(request.refusals.begin(), refusals.begin(), refusals.end());
}

}  // namespace

void Request::mutate(std::string actor, const Value& changed) {
  auto after = with_defaults(changed);
  if (after == object) return;
  trail.layers.push_back({layer_name(std::move(actor), *this), object, after});
  object = std::move(after);
}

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

void Trail::note(Unevaluated policy) {
  const auto known = std::ranges::find_if(unevaluated, [&](const Unevaluated& each) {
    return each.subject == policy.subject && each.reason == policy.reason;
  });
  if (known == unevaluated.end()) return unevaluated.push_back(std::move(policy));
  known->decides = known->decides || policy.decides;
}

void Trail::add(const Trail& later) {
  layers.insert(layers.end(), later.layers.begin(), later.layers.end());
  for (const auto& policy : later.unevaluated) note(policy);
}

Admitted admit(const Value& object, const Cluster& cluster, const EnabledPlugins& enabled) {
  admission::Request request{{object}, cluster, object["metadata"]["namespace"].str()};
  admission::run_mutators(admission::k_mutating_steps, enabled, request);
  admission::run_steps(admission::k_validating_steps, enabled, request);
  return std::move(static_cast<Admitted&>(request));
}

Admitted admit_update(const Value& object, const Value& old, const Cluster& cluster) {
  admission::Request request{{object}, cluster, object["metadata"]["namespace"].str(), true, old};
  admission::run_mutators({}, {}, request);
  admission::validate_request(request);
  admission::call_validating_webhooks(request);
  return std::move(static_cast<Admitted&>(request));
}

}  // namespace podfit

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

std::size_t count_set(const Field& field, std::initializer_list<std::string_view> names) {
  return std::ranges::count_if(names, [&](std::string_view name) { return static_cast<bool>(field.value()[name]); });
}

void env_var(const Field& variable) {
  if (!variable.value()["valueFrom"]) return;
  const auto source = variable["valueFrom"];
  if (const auto reference = source["fieldRef"]) {
    check_field_reference(
        reference, {"metadata.name", "metadata.namespace", "metadata.uid", "spec.nodeName", "spec.serviceAccountName",
                    "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"});
  }
  if (const auto reference = source["resourceFieldRef"]) check_resource_reference(reference);
  const auto sources = count_set(source, {"fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"});
  const auto blank = Value::string("");
  if (sources == 0) {
    source.invalid(blank, "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`");
  } else if (variable["value"]) {
    source.invalid(blank, "may not be specified when `value` is not empty");
  } else if (sources > 1) {
    source.invalid(blank, "may not have more than one field specified at a time");
  }
}

void check_env_from(const Field& list) {
  for (const auto& source : list.items()) {
    const auto sources = count_set(source, {"configMapRef", "secretRef"});
    if (sources == 1) continue;
    source.reported_as(list).invalid(Value::string(""), sources == 0
                                                            ? "must specify one of: `configMapRef` or `secretRef`"
                                                            : "may not have more than one field specified at a time");
  }
}

void handler(const Field& field) {
  bool found = false;
  for (const auto* type : {"exec", "httpGet", "tcpSocket", "grpc", "sleep"}) {
    if (!field.value()[type]) continue;
    if (found) field[type].forbidden("may not specify more than 1 handler type");
    found = true;
  }
  if (!found) field.required("must specify a handler type");
}

void http_get(const Field& action) {
  const auto headers = action["httpHeaders"];
  for (const auto& header : headers.items()) {
    const auto name = lowercase(header["name"].text());
    if (!name.empty() && name.find_first_not_of("-abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos) continue;
    header["name"].reported_as(headers).invalid(
        "a valid HTTP header must consist of alphanumeric characters or '-' (e.g. 'X-Header-Name', regex used for "
        "validation is '[-A-Za-z0-9]+')");
  }
}

void check_probes(const Field& container) {
  for (const auto* probe : {"livenessProbe", "startupProbe"}) {
    if (container.value()[probe]["successThreshold"].integer_or(1) != 1) {
      container[probe]["successThreshold"].invalid("must be 1");
    }
  }
  if (container.value()["readinessProbe"]["terminationGracePeriodSeconds"]) {
    container["readinessProbe"]["terminationGracePeriodSeconds"].invalid("must not be set for readinessProbes");
  }
}

void check_resize_policy(const Field& policies) {
  std::set<std::string> resources;
  for (const auto& policy : policies.items()) {
    const auto resource = policy["resourceName"].reported_as(policies);
    const auto restart = policy["restartPolicy"].reported_as(policies);
    if (!resources.emplace(resource.text()).second) resource.reported_as(policy).duplicate();
    if (!resource || !restart) policy.reported_as(policies).required();
    if (resource) resource.expect_one_of({"cpu", "memory"});
    if (restart) restart.expect_one_of({"NotRequired", "RestartContainer"});
  }
}

void container(const Field& field) {
  std::set<std::string> port_names;
  for (const auto& port : field["ports"].items()) {
    const auto name = port["name"];
    if (name && !name.has_errors() && !port_names.emplace(name.text()).second) name.duplicate();
  }
  check_env_from(field["envFrom"]);
  check_container_resources(field["resources"]);
  check_resize_policy(field["resizePolicy"]);
  check_probes(field);
}

void security_context(const Field& context) {
  if (!context.value()["allowPrivilegeEscalation"].is_false()) return;
  if (context.value()["privileged"].is_true()) {
    context.invalid("cannot set `allowPrivilegeEscalation` to false and `privileged` to true");
  }
  if (context.value()["capabilities"]["add"].contains("CAP_SYS_ADMIN")) {
    context.invalid("cannot set `allowPrivilegeEscalation` to false and `capabilities.Add` CAP_SYS_ADMIN");
  }
}

void seccomp_profile(const Field& profile) {
  const auto file = profile["localhostProfile"];
  if (!profile["type"]) profile["type"].required("type is required when seccompProfile is set");
  if (profile["type"].text() != "Localhost") {
    if (file) file.invalid(profile.value(), "can only be set when seccomp type is Localhost");
  } else if (file) {
    check_relative_path(file);
  } else {
    file.required("must be set when seccomp type is Localhost");
  }
}

void app_armor_profile(const Field& profile) {
  const auto name = profile["localhostProfile"];
  const auto type = profile["type"];
  if (!type) type.required("type is required when appArmorProfile is set");
  if (type.has_errors()) return;
  if (type.text() != "Localhost") {
    if (name) name.invalid("can only be set when AppArmor type is Localhost");
  } else if (trim(name.text()) != name.text()) {
    name.invalid("must not be padded with whitespace");
  } else if (name.text().empty()) {
    name.required("must be set when AppArmor type is Localhost");
  }
}

/// For `metadata.labels['key']` and the like.
void check_subscript(const Field& reference, std::string_view map, std::string_view key) {
  const auto path = reference["fieldPath"];
  if (map != "metadata.labels" && map != "metadata.annotations") {
    return path.invalid(
        fmt::format("error converting fieldPath: field label does not support subscript: {}", path.text()));
  }
  check_text(path.reported_as(reference), map == "metadata.labels" ? std::string(key) : lowercase(key), qualified_name);
}

constexpr auto k_container_checks = std::to_array<StructCheck>({
    {"AppArmorProfile", app_armor_profile},
    {"Container", container},
    {"EnvVar", env_var},
    {"HTTPGetAction", http_get},
    {"LifecycleHandler", handler},
    {"Probe", handler},
    {"SeccompProfile", seccomp_profile},
    {"SecurityContext", security_context},
});

}  // namespace

std::span<const StructCheck> container_checks() { return k_container_checks; }

void check_field_reference(const Field& reference, std::initializer_list<std::string_view> allowed) {
  constexpr auto k_convertible = std::to_array<std::string_view>(
      {"metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid",
       "spec.nodeName", "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName", "status.hostIP",
       "status.hostIPs", "status.phase", "status.podIP", "status.podIPs"});
  const auto path = reference["fieldPath"];
  if (!path) return path.required();
  if (const auto version = reference["apiVersion"]; version.text() != "v1") {
    return version.reported_as(path).invalid(
        path.value(), fmt::format("error converting fieldPath: unsupported pod version: {}", version.text()));
  }
  const auto text = path.text();
  if (const auto open = text.find("['");
      open != std::string_view::npos && open > 0 && text.substr(open + 2).ends_with("']")) {
    return check_subscript(reference, text.substr(0, open), text.substr(open + 2, text.size() - open - 4));
  }
  if (text == "spec.host") return;
  if (std::ranges::count(k_convertible, text) > 0) {
    path.expect_one_of(allowed);
  } else {
    path.hinting(suggestion(text, allowed))
        .invalid(fmt::format("error converting fieldPath: field label not supported: {}", text));
  }
}

void check_resource_reference(const Field& reference) {
  const auto resource = reference["resource"];
  if (!resource) return resource.required();
  const auto text = resource.text();
  const bool is_pages = text.starts_with("limits.hugepages-") || text.starts_with("requests.hugepages-");
  if (!is_pages && !resource.expect_one_of({"limits.cpu", "limits.ephemeral-storage", "limits.memory", "requests.cpu",
                                            "requests.ephemeral-storage", "requests.memory"})) {
    return;
  }
  const auto divisor = reference["divisor"];
  if (!divisor) return;
  const bool is_cpu = text.ends_with(".cpu");
  const std::string_view allowed = is_cpu ? "1m and 1" : "1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei";
  const auto unit = divisor.text();
  if (is_cpu ? unit == "1m" || unit == "1"
             : std::ranges::any_of(split(allowed, ','), [&](std::string_view one) { return trim(one) == unit; })) {
    return;
  }
  auto noun = is_pages ? "hugepages" : text.substr(text.find('.') + 1);
  if (noun == "ephemeral-storage") noun = "local ephemeral storage";
  divisor.invalid(resource.value(),
                  fmt::format("only divisor's values {} are supported with the {} resource", allowed, noun));
}

}  // namespace podfit::validation

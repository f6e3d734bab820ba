#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"
#include "model/app_armor.hpp"
#include "model/resources.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

using Names = std::set<std::string>;

void check_unique_names(const Field& list, Names& names) {
  for (const auto& item : list.items()) {
    if (item.value()["name"] && !names.emplace(item.value()["name"].text()).second) item["name"].duplicate();
  }
}

void check_unique_names(const Field& list) {
  Names names;
  check_unique_names(list, names);
}

void check_host_ports(const Field& container, Names& taken) {
  for (const auto& port : container["ports"].items()) {
    const auto& value = port.value();
    if (!value["hostPort"]) continue;
    const auto key =
        fmt::format("{}/{}/{}", value["protocol"].text(), value["hostIP"].text(), value["hostPort"].text());
    if (!taken.insert(key).second) port["hostPort"].duplicate(key);
  }
}

void check_claims(const Field& container, const Value& spec) {
  if (!container.value()["resources"]["claims"]) return;
  Names declared;
  for (const auto& claim : spec["resourceClaims"].items()) declared.emplace(claim["name"].text());
  declared.erase("");
  Names used;
  for (const auto& claim : container["resources"]["claims"].items()) {
    const auto name = claim["name"].reported_as(claim);
    if (name && !claim["request"] && !used.emplace(name.text()).second) name.duplicate();
    if (!name) {
      name.required();
    } else if (!declared.contains(name.value().str())) {
      name.not_found(
          "must be one of the names in pod.spec.resourceClaims" +
          (declared.empty() ? " which is empty" : ": " + join(std::vector(declared.begin(), declared.end()), ", ")));
    }
  }
}

/// What a container of either list must agree on with its pod.
void check_against_pod(const Field& container, const Field& pod_spec) {
  const auto& spec = pod_spec.value();
  const auto& value = container.value();
  check_mounts(container, pod_spec["volumes"]);
  check_claims(container, spec);
  if (spec["restartPolicy"].text() == "Never") {
    for (const auto& policy : container["resizePolicy"].items()) {
      const auto restart = policy["restartPolicy"].reported_as(container["resizePolicy"]);
      if (restart.text() != "NotRequired") restart.invalid("must be 'NotRequired' when `restartPolicy` is 'Never'");
    }
  }
  if (value["volumeDevices"] && spec["hostUsers"].is_false())
    container["volumeDevices"].forbidden("when `hostUsers` is false");
  if (value["securityContext"]["procMount"].text() == "Unmasked" && !spec["hostUsers"].is_false()) {
    container["securityContext"]["procMount"].invalid("`hostUsers` must be false to use `Unmasked`");
  }
  const auto grace = spec["terminationGracePeriodSeconds"].integer_or(0);
  for (const auto* hook : {"postStart", "preStop"}) {
    const auto& sleep = value["lifecycle"][hook]["sleep"];
    const auto seconds = sleep["seconds"].integer_or(0);
    if (!sleep || (seconds >= 0 && seconds <= grace)) continue;
    container["lifecycle"][hook]["sleep"].invalid(
        Value::integer(seconds),
        fmt::format("must be non-negative and less than terminationGracePeriodSeconds ({})", grace));
  }
}

void check_containers(const Field& spec) {
  Names names;
  Names host_ports;
  check_unique_names(spec["containers"], names);
  for (const auto& container : spec["containers"].items()) {
    check_against_pod(container, spec);

    check_host_ports(container, host_ports);
  }
  check_unique_names(spec["initContainers"], names);
  const auto init_containers = spec["initContainers"].items();
  for (const auto& container : init_containers) {
    check_against_pod(container, spec);

    // Init containers run one at a time; the server checks each as if it were the first.
    host_ports.clear();
    check_host_ports(container.reported_as(init_containers.front()), host_ports);
    if (is_sidecar(container.value())) continue;
    for (const auto* name : {"lifecycle", "livenessProbe", "readinessProbe", "startupProbe"}) {
      if (container.value()[name])
        container[name].forbidden("may not be set for init containers without restartPolicy=Always");
    }
  }
}

void check_host_namespaces(const Field& spec) {
  const auto& value = spec.value();
  if (value["hostNetwork"].is_true()) {
    for (const auto& container : spec["containers"].items()) {
      for (const auto& port : container["ports"].items()) {
        const auto host_port = port["hostPort"];
        if (host_port && host_port.number() != port["containerPort"].number()) {
          host_port.invalid("must match `containerPort` when `hostNetwork` is true");
        }
      }
    }
  }
  if (value["hostPID"].is_true() && value["shareProcessNamespace"].is_true()) {
    spec["shareProcessNamespace"]
        .reported_as(spec["securityContext"]["shareProcessNamespace"])
        .invalid("ShareProcessNamespace and HostPID cannot both be enabled");
  }
  if (!value["hostUsers"].is_false()) return;
  for (const auto& [name, reported] :
       {std::pair("hostNetwork", "hostNetwork"), {"hostPID", "HostPID"}, {"hostIPC", "HostIPC"}}) {
    if (value[name].is_true()) spec[name].reported_as(spec[reported]).forbidden("when `hostUsers` is false");
  }
}

void check_dns(const Field& spec) {
  const auto config = spec["dnsConfig"];
  if (spec.value()["dnsPolicy"].text() == "None") {
    if (!config) return config.required("must provide `dnsConfig` when `dnsPolicy` is None");
    if (!config["nameservers"]) {
      return config["nameservers"].required("must provide at least one DNS nameserver when `dnsPolicy` is None");
    }
  }
  if (!config) return;
  if (config.value()["nameservers"].items().size() > 3)
    config["nameservers"].invalid("must not have more than 3 nameservers");
  if (config.value()["searches"].items().size() > 32)
    config["searches"].invalid("must not have more than 32 search paths");
  for (const auto& option : config["options"].items()) {
    if (!option["name"]) option.required("must not be empty");
  }
}

void forbid_all(const Field& owner, std::initializer_list<std::string_view> names, std::string_view detail) {
  for (const auto name : names) {
    if (owner.value()[name]) owner[name].forbidden(detail);
  }
}

void check_os(const Field& spec) {
  const auto name = spec["os"]["name"].reported_as(spec["os"]);
  if (!name || !name.expect_one_of({"linux", "windows"})) return;
  constexpr std::string_view k_not_on_linux = "windows options cannot be set for a linux pod";
  constexpr std::string_view k_not_on_windows = "cannot be set for a windows pod";
  const bool is_linux = name.text() == "linux";
  if (is_linux) {
    forbid_all(spec["securityContext"], {"windowsOptions"}, k_not_on_linux);
  } else {
    forbid_all(spec, {"hostUsers", "hostPID", "hostIPC", "shareProcessNamespace"}, k_not_on_windows);
    forbid_all(spec["securityContext"],
               {"appArmorProfile", "seLinuxOptions", "seccompProfile", "fsGroup", "fsGroupChangePolicy", "sysctls",
                "runAsUser", "runAsGroup", "supplementalGroups", "supplementalGroupsPolicy", "seLinuxChangePolicy"},
               k_not_on_windows);
  }
  for (const auto* list : {"initContainers", "containers"}) {
    for (const auto& container : spec[list].items()) {
      if (is_linux) {
        forbid_all(container["securityContext"], {"windowsOptions"}, k_not_on_linux);
      } else {
        forbid_all(container["securityContext"],
                   {"appArmorProfile", "seLinuxOptions", "seccompProfile", "capabilities", "readOnlyRootFilesystem",
                    "privileged", "allowPrivilegeEscalation", "procMount", "runAsUser", "runAsGroup"},
                   k_not_on_windows);
      }
    }
  }
}

void pod_spec(const Field& spec) {
  check_unique_names(spec["volumes"]);
  check_unique_names(spec["resourceClaims"]);
  check_containers(spec);
  if (spec.value()["resources"]) check_pod_level_resources(spec);
  check_host_namespaces(spec);
  check_host_sysctls(spec);
  check_host_process(spec);
  check_dns(spec);
  Names gates;
  for (const auto& gate : spec["schedulingGates"].items()) {
    const auto name = gate["name"].reported_as(gate);
    check_text(name, qualified_name);
    if (!gates.emplace(name.text()).second) name.duplicate();
  }
  check_distinct_spread(spec["topologySpreadConstraints"]);
  if (spec.value()["os"]) check_os(spec);
}

void pod_security_context(const Field& context) { check_unique_names(context["sysctls"]); }

void resource_claim(const Field& claim) {
  const bool is_named = static_cast<bool>(claim["resourceClaimName"]);
  if (is_named != static_cast<bool>(claim["resourceClaimTemplateName"])) return;
  claim.invalid(is_named ? "at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified"
                         : "must specify one of: `resourceClaimName`, `resourceClaimTemplateName`");
}

void check_pod_annotations(const Field& annotations, const Value& spec) {
  for (const auto& [key, value] : annotations.value().members()) {
    if (key == "controller.kubernetes.io/pod-deletion-cost") {
      const auto cost = parse_integer(value.text());
      if (!cost || *cost != static_cast<std::int32_t>(*cost)) annotations.entry(key).invalid("must be a 32bit integer");
    } else if (key.starts_with(k_app_armor_annotation)) {
      const auto name = Value::string(std::string_view(key).substr(k_app_armor_annotation.size()));
      if (std::ranges::none_of(all_containers(spec),
                               [&](const Value& container) { return container["name"] == name; })) {
        annotations.entry(key).invalid(name, "container not found");
      }
    }
  }
}

void pod_template(const Field& field) {
  // The server leaves `metadata` out of these paths.
  const auto metadata = field["metadata"].reported_as(field);
  check_labels(metadata["labels"]);
  check_annotations(metadata["annotations"]);
  check_pod_annotations(metadata["annotations"], field.value()["spec"]);
  forbid_all(field["spec"], {"ephemeralContainers"}, "ephemeral containers not allowed in pod template");
}

void pod(const Field& field) {
  const auto spec = field["spec"];
  check_pod_annotations(field["metadata"]["annotations"], spec.value());
  for (const auto* list : {"containers", "initContainers"}) {
    for (const auto& container : spec[list].items()) {
      const auto image = container.value()["image"].text();
      if (trim(image) != image) container["image"].invalid("must not have leading or trailing whitespace");
    }
  }
  forbid_all(spec, {"ephemeralContainers"}, "cannot be set on create");
  if (spec.value()["schedulingGates"]) {
    forbid_all(spec, {"nodeName"}, "cannot be set until all schedulingGates have been cleared");
  }
}

constexpr auto k_pod_checks = std::to_array<StructCheck>({
    {"Pod", pod},
    {"PodResourceClaim", resource_claim},
    {"PodSecurityContext", pod_security_context},
    {"PodSpec", pod_spec},
    {"PodTemplateSpec", pod_template},
});

}  // namespace

std::span<const StructCheck> pod_checks() { return k_pod_checks; }

}  // namespace podfit::validation

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/labels.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

/// A percentage counts as its number, and what is malformed as zero.
std::int64_t magnitude(const Field& amount) {
  auto text = amount.text();
  if (text.ends_with('%')) text.remove_suffix(1);
  return parse_integer(text).value_or(0);
}

void check_runs_forever(const Field& pod_spec, std::string_view controller) {
  pod_spec["restartPolicy"].expect_one_of({"Always"});
  if (const auto deadline = pod_spec["activeDeadlineSeconds"]) {
    deadline.forbidden(fmt::format("activeDeadlineSeconds in {} is not Supported", controller));
  }
}

bool is_malformed(const Field& selector) { return !selector.value().empty() && selector.has_errors(); }

/// The server shows the whole strategy for an unknown type.
bool has_known_type(const Field& strategy, std::initializer_list<std::string_view> types) {
  if (std::ranges::count(types, strategy.value()["type"].text()) > 0) return true;
  strategy["type"].reported_as(strategy).unsupported(strategy.value(), types);
  return false;
}

void check_selector_not_empty(const Field& spec, std::string_view noun) {
  const auto selector = spec["selector"];
  if (selector && selector.value().empty()) selector.invalid(fmt::format("empty selector is invalid for {}", noun));
}

void check_label_mismatch(const Field& spec, const Selector& selector) {
  const auto labels = spec["template"]["metadata"]["labels"];
  const Labels present(labels.value());
  if (selector.matches(present)) return;
  const auto unmet =
      std::ranges::find_if(selector.requirements, [&](const auto& one) { return !one.matches(present); });
  labels.hinting(unmet != selector.requirements.end() ? "the selector needs " + unmet->str() : "")
      .invalid(labels.value(), "`selector` does not match template `labels`");
}

void replica_set_spec(const Field& spec) {
  check_selector_not_empty(spec, "deployment");
  check_selects_template(spec);
  if (is_malformed(spec["selector"])) spec["selector"].invalid("invalid label selector");
  check_runs_forever(spec["template"]["spec"], "ReplicaSet");
}

void deployment_spec(const Field& spec) {
  replica_set_spec(spec);
  if (spec["progressDeadlineSeconds"].number() <= spec["minReadySeconds"].number()) {
    spec["progressDeadlineSeconds"].invalid("must be greater than minReadySeconds");
  }
}

void deployment_strategy(const Field& strategy) {
  const auto rolling = strategy["rollingUpdate"];
  if (!has_known_type(strategy, {"Recreate", "RollingUpdate"})) return;
  if (strategy["type"].text() == "Recreate") {
    if (rolling) rolling.forbidden("may not be specified when strategy `type` is 'Recreate'");
  } else if (magnitude(rolling["maxUnavailable"]) == 0 && magnitude(rolling["maxSurge"]) == 0) {
    rolling["maxUnavailable"].invalid("may not be 0 when `maxSurge` is 0");
  }
}

void replication_controller_spec(const Field& spec) {
  if (!spec["template"]) return;
  check_label_mismatch(spec, Selector::from_map(spec.value()["selector"]));
  check_runs_forever(spec["template"]["spec"], "ReplicationController");
}

void stateful_set_spec(const Field& spec) {
  const auto policy = spec["podManagementPolicy"];
  if (policy.text() != "OrderedReady" && policy.text() != "Parallel")
    policy.invalid("must be 'OrderedReady' or 'Parallel'");
  const auto strategy = spec["updateStrategy"];
  const auto type = strategy.value()["type"].text();
  if (type != "RollingUpdate" && type != "OnDelete") strategy.invalid("must be 'RollingUpdate' or 'OnDelete'");
  if (const auto rolling = strategy["rollingUpdate"]; rolling && type == "OnDelete") {
    rolling.invalid("only allowed for updateStrategy 'RollingUpdate'");
  }
  check_selector_not_empty(spec, "statefulset");
  check_selects_template(spec);
  if (is_malformed(spec["selector"])) spec["selector"].invalid("");
  check_runs_forever(spec["template"]["spec"], "StatefulSet");
}

void daemon_set_spec(const Field& spec) {
  check_selects_template(spec);
  check_selector_not_empty(spec, "daemonset");
  check_runs_forever(spec["template"]["spec"], "DaemonSet");
}

void daemon_set_strategy(const Field& strategy) {
  if (!has_known_type(strategy, {"RollingUpdate", "OnDelete"}) || strategy["type"].text() == "OnDelete") return;
  const auto unavailable = strategy["rollingUpdate"]["maxUnavailable"];
  const auto surge = strategy["rollingUpdate"]["maxSurge"];
  check_share(unavailable);
  check_share(surge);
  if (magnitude(unavailable) != 0 && magnitude(surge) != 0) {
    surge.hinting("set maxUnavailable to 0").invalid("may not be set when maxUnavailable is non-zero");
  } else if (magnitude(unavailable) == 0 && magnitude(surge) == 0) {
    unavailable.required("cannot be 0 when maxSurge is 0");
  }
}

constexpr auto k_workload_checks = std::to_array<StructCheck>({
    {"DaemonSetSpec", daemon_set_spec},
    {"DaemonSetUpdateStrategy", daemon_set_strategy},
    {"DeploymentSpec", deployment_spec},
    {"DeploymentStrategy", deployment_strategy},
    {"ReplicaSetSpec", replica_set_spec},
    {"ReplicationControllerSpec", replication_controller_spec},
    {"StatefulSetSpec", stateful_set_spec},
});

}  // namespace

std::span<const StructCheck> workload_checks() { return k_workload_checks; }

void check_selects_template(const Field& spec) {
  if (is_malformed(spec["selector"])) return;
  check_label_mismatch(spec, Selector::decode(spec.value()["selector"]));
}

Value with_controller_fields(const Value& stateful_set) {
  auto spec = stateful_set["spec"]["template"]["spec"].without("hostname").without("subdomain");
  std::vector<Value> volumes;
  for (const auto& claim : stateful_set["spec"]["volumeClaimTemplates"].items()) {
    const auto& name = claim["metadata"]["name"];
    if (std::ranges::any_of(volumes, [&](const Value& volume) { return volume["name"] == name; })) continue;
    volumes.push_back(claim.with_members({})
                          .with("name", name)
                          .with("persistentVolumeClaim", Value::object().with("claimName", name)));
  }
  const auto claims = static_cast<std::ptrdiff_t>(volumes.size());
  for (const auto& own : spec["volumes"].items()) {
    const auto replaces = [&](const Value& claim) { return claim["name"] == own["name"]; };
    if (std::none_of(volumes.begin(), volumes.begin() + claims, replaces)) volumes.push_back(own);
  }
  if (claims > 0) spec = spec.with("volumes", spec["volumes"].with_items(std::move(volumes)));
  return stateful_set.with({"spec", "template", "spec"}, spec);
}

}  // namespace podfit::validation

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/defaults.hpp"
#include "model/resources.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

using Keys = std::initializer_list<std::string_view>;

Value without(Value object, Keys keys) {
  for (const auto key : keys) object = object.without(key);
  return object;
}

/// The innermost value in `field` that holds a difference between `now` and `old`, which are its parts that count.
Field first_change(const Field& field, const Value& now, const Value& old) {
  for (const auto& [key, value] : now.members()) {
    if (!equivalent(Value::object({{key, value}}), Value::object({{key, old[key]}}))) {
      return first_change(field[key], value, old[key]);
    }
  }
  const auto items = field.items();
  for (std::size_t index = 0; index < std::min(items.size(), now.items().size()); ++index) {
    if (!equivalent(now.at(index), old.at(index))) return first_change(items[index], now.at(index), old.at(index));
  }
  return field;
}

/// `field`, pointing at what changed inside it.
Field changed(const Field& field, const Value& now, const Value& old) {
  return first_change(field, now, old)
      .reported_as(field)
      .hinting("delete the object and create it again, or give it a new name");
}

void check_immutable(const Field& owner, const Value& old, Keys keys) {
  for (const auto key : keys) {
    const auto field = owner[key];
    if (!equivalent(field.value(), old[key]))
      changed(field, field.value(), old[key]).invalid(field.value(), "field is immutable");
  }
}

void forbid_change(const Field& field, const Value& now, const Value& old, std::string_view detail) {
  if (!equivalent(now, old)) changed(field, now, old).forbidden(detail);
}

/// A hand-written snapshot may leave out what the server would have demanded.
void selector(const Field& object, const Value& old) {
  if (old["spec"]["selector"]) check_immutable(object["spec"], old["spec"], {"selector"});
}

void stateful_set(const Field& object, const Value& old) {
  const Keys free = {"replicas",
                     "ordinals",
                     "template",
                     "updateStrategy",
                     "revisionHistoryLimit",
                     "persistentVolumeClaimRetentionPolicy",
                     "minReadySeconds"};
  forbid_change(
      object["spec"], without(object.value()["spec"], free), without(old["spec"], free),
      "updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', "
      "'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
}

Value without_placement(const Value& pod_spec) {
  const auto affinity = pod_spec["affinity"].without("nodeAffinity");
  return pod_spec.without("nodeSelector").with("affinity", affinity.empty() ? Value() : affinity);
}

void job_update(const Field& object, const Value& old) {
  const auto spec = object["spec"];
  const auto& old_spec = old["spec"];
  if (spec["completionMode"].text() != "Indexed") {
    check_immutable(spec, old_spec, {"completions"});
  } else if (const auto completions = spec["completions"]; completions &&
                                                           completions.value() != old_spec["completions"] &&
                                                           completions.number() != spec["parallelism"].number()) {
    completions.invalid("can only be modified in tandem with spec.parallelism");
  }
  selector(object, old);
  // A Job that has never started may still be told where to run.
  const bool is_queued = old_spec["suspend"].is_true() && !old["status"]["startTime"];
  const auto fixed_part = [&](const Value& pod_template) {
    if (!is_queued) return pod_template;
    return Value::object(
        {{"spec", without(without_placement(pod_template["spec"]), {"tolerations", "schedulingGates"})}});
  };
  const auto now = fixed_part(spec.value()["template"]);
  const auto before = fixed_part(old_spec["template"]);
  if (!equivalent(now, before))
    changed(spec["template"], now, before).invalid(spec.value()["template"], "field is immutable");
  check_immutable(spec, old_spec,
                  {"completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"});
}

Value fixed_part_of_pod(Value spec, bool is_gated) {
  for (const auto* list : {"containers", "initContainers"}) {
    std::vector<Value> containers;
    for (const auto& container : spec[list].items()) containers.push_back(container.without("image"));
    if (!containers.empty()) spec = spec.with(list, Value::array(std::move(containers)));
  }
  return without(is_gated ? without_placement(spec) : spec,
                 {"activeDeadlineSeconds", "tolerations", "schedulingGates"});
}

/// Admission adds these again on an update, after the manifest's list has replaced the live one.
bool is_restored(const Value& toleration) {
  const auto key = toleration["key"].text();
  return toleration["operator"].text() == "Exists" &&
         (key == "node.kubernetes.io/not-ready" || key == "node.kubernetes.io/unreachable" ||
          is_extended_resource(key));
}

void check_pod_lists(const Field& spec, const Value& old) {
  const auto tolerations = spec.value()["tolerations"].items();
  for (const auto& kept : old["tolerations"].items()) {
    const auto is_same = [&](const Value& one) {
      return one.without("tolerationSeconds") == kept.without("tolerationSeconds");
    };
    if (!is_restored(kept) && std::ranges::none_of(tolerations, is_same)) {
      spec["tolerations"].forbidden("existing toleration can not be modified except its tolerationSeconds");
    }
  }
  for (const auto& gate : spec["schedulingGates"].items()) {
    if (std::ranges::count(old["schedulingGates"].items(), gate.value()) > 0) continue;
    gate["name"].forbidden(
        fmt::format("only deletion is allowed, but found new scheduling gate '{}'", gate["name"].text()));
  }
}

void pod_update(const Field& object, const Value& old) {
  const auto spec = object["spec"];
  const auto& old_spec = old["spec"];
  for (const auto* list : {"containers", "initContainers"}) {
    if (spec.value()[list].items().size() != old_spec[list].items().size()) {
      return spec[list].forbidden("pod updates may not add or remove containers");
    }
  }
  if (const auto& before = old_spec["activeDeadlineSeconds"]) {
    const auto deadline = spec["activeDeadlineSeconds"];
    if (!deadline) deadline.invalid(Value(), "must not update from a positive integer to nil value");
    if (deadline.number() > before.integer_or(0))
      return deadline.invalid("must be less than or equal to previous value");
  }
  check_pod_lists(spec, old_spec);
  const bool is_gated = static_cast<bool>(old_spec["schedulingGates"]);
  forbid_change(
      spec, fixed_part_of_pod(spec.value(), is_gated), fixed_part_of_pod(old_spec, is_gated),
      "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,"
      "`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),"
      "`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)");
}

void claim(const Field& object, const Value& old) {
  const auto spec = object["spec"];
  const auto phase = old["status"]["phase"].text();
  const bool is_bound = phase == "Bound" || (phase.empty() && old["spec"]["volumeName"]);
  const auto fixed_part = [&](Value part) {
    for (const auto* set_once : {"volumeName", "storageClassName"}) {
      if (!old["spec"][set_once]) part = part.without(set_once);
    }
    if (!is_bound) return part;
    return part.with({"resources", "requests", "storage"}, Value()).without("volumeAttributesClassName");
  };
  forbid_change(
      spec, fixed_part(spec.value()), fixed_part(old["spec"]),
      "spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims");
  const auto storage = spec["resources"]["requests"]["storage"];
  const auto size = quantity_of(storage.value());
  if (size < quantity_of(old["spec"]["resources"]["requests"]["storage"]) &&
      size <= quantity_of(old["status"]["capacity"]["storage"])) {
    storage.forbidden("field can not be less than status.capacity");
  }
  check_immutable(spec.reported_as(object), old["spec"], {"volumeMode"});
}

void quota(const Field& object, const Value& old) {
  const auto scopes = object["spec"]["scopes"];
  const auto covers = [](const Value& a, const Value& b) {
    return std::ranges::all_of(b.items(), [&](const Value& scope) { return a.contains(scope.text()); });
  };
  if (!covers(scopes.value(), old["spec"]["scopes"]) || !covers(old["spec"]["scopes"], scopes.value())) {
    check_immutable(object["spec"], old["spec"], {"scopes"});
  }
}

void priority_class_update(const Field& object, const Value& old) {
  forbid_change(object["value"], object.value()["value"], old["value"], "may not be changed in an update.");
  check_immutable(object, old, {"preemptionPolicy"});
}

void storage_class_update(const Field& object, const Value& old) {
  for (const auto* key : {"parameters", "provisioner", "reclaimPolicy"}) {
    forbid_change(object[key], object.value()[key], old[key], fmt::format("updates to {} are forbidden.", key));
  }
  check_immutable(object, old, {"volumeBindingMode"});
}

void runtime_class(const Field& object, const Value& old) { check_immutable(object, old, {"handler"}); }

constexpr auto k_updates = std::to_array<std::pair<std::string_view, void (*)(const Field&, const Value&)>>({
    {"DaemonSet", selector},
    {"Deployment", selector},
    {"Job", job_update},
    {"PersistentVolumeClaim", claim},
    {"Pod", pod_update},
    {"PriorityClass", priority_class_update},
    {"ReplicaSet", selector},
    {"ResourceQuota", quota},
    {"RuntimeClass", runtime_class},
    {"StatefulSet", stateful_set},
    {"StorageClass", storage_class_update},
});

}  // namespace

void check_update(const Field& object, const Value& old) {
  for (const auto& [kind, check] : k_updates) {
    if (kind == object.value()["kind"].text()) check(object, old);
  }
}

}  // namespace podfit::validation

#pragma once

#include <span>
#include <string_view>

#include "model/validation/field.hpp"
#include "model/validation/formats.hpp"

/// The API server's validation, as far as the schema's table cannot state it.
namespace podfit::validation {

/// Runs on every value of the struct, after the checks of its parts.
struct StructCheck {
  std::string_view struct_name;
  Check check;
};

std::span<const StructCheck> container_checks();
std::span<const StructCheck> job_checks();
std::span<const StructCheck> placement_checks();
std::span<const StructCheck> pod_checks();
std::span<const StructCheck> policy_checks();
std::span<const StructCheck> volume_checks();
std::span<const StructCheck> workload_checks();

/// The name, labels and annotations of an object of any kind.
void check_metadata(const Field& object);
/// The fields that an update may not change.
void check_update(const Field& object, const Value& old);

/// A container's mounts and devices, against the pod's `volumes`, which have been checked.
void check_mounts(const Field& container, const Field& volumes);
void check_distinct_spread(const Field& constraints);
void check_container_resources(const Field& resources);
void check_pod_level_resources(const Field& pod_spec);
/// An entry of a resource list, under the resource's `name`.
bool check_resource_name(const Field& entry, std::string_view name);
void check_container_resource_name(const Field& entry, std::string_view name);
void check_resource_amount(const Field& entry, std::string_view name);
bool is_standard_quota_resource(std::string_view name);

/// `allowed` lists the paths that the downward API serves in this place.
void check_field_reference(const Field& reference, std::initializer_list<std::string_view> allowed);
void check_resource_reference(const Field& reference);

/// That a workload's selector picks its own template.
void check_selects_template(const Field& spec);
void check_cron_schedule(const Field& schedule);

/// A StatefulSet as the server validates it: with the volumes and the host name that its controller gives each pod.
Value with_controller_fields(const Value& stateful_set);
/// A new Job as the server validates it: with the labels that carry its name, and with no uid yet.
Value with_job_name_labels(const Value& job);

/// Of a pod's spec: what it may not combine with the host's namespaces, or with Windows host processes.
void check_host_sysctls(const Field& spec);
void check_host_process(const Field& spec);

}  // namespace podfit::validation

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "document/value.hpp"

namespace podfit {

using ResourceList = std::map<std::string, Quantity, std::less<>>;

/// Zero for what is not a quantity; the schema check reports that.
Quantity quantity_of(const Value& value);
ResourceList resource_list(const Value& list);
void add_to(ResourceList& total, const ResourceList& more);

bool is_huge_pages(std::string_view resource);
/// A name with a domain outside kubernetes.io, such as `nvidia.com/gpu`.
bool is_extended_resource(std::string_view resource);
/// Whether a request may be lower than its limit.
bool may_overcommit(std::string_view resource);
/// Whether `spec.resources` may name it.
bool is_pod_level_resource(std::string_view resource);

/// The scheduler's unit: thousandths for CPU, whole units otherwise.
std::int64_t scheduler_amount(std::string_view resource, const Quantity& quantity);
/// A request or limit in the scheduler's unit; 0 if there is none. `holder` is a container or a pod's spec.
std::int64_t amount_in(const Value& holder, std::string_view side, std::string_view resource);
/// An amount in the scheduler's unit as a person reads it: `1500m`, `3.2Gi`, `2`.
std::string readable_amount(std::string_view resource, std::int64_t amount);

bool is_sidecar(const Value& init_container);
/// Init containers first.
std::vector<Value> all_containers(const Value& pod_spec);

/// The most that a pod's containers hold at one time, init containers and sidecars counted.
/// `field` is "requests" or "limits". A container that lacks a resource in `fallback` counts with that.
ResourceList container_total(const Value& pod_spec, std::string_view field, const ResourceList& fallback = {});
/// As `container_total`, with pod-level resources and overhead.
ResourceList pod_requests(const Value& pod_spec, const ResourceList& fallback = {});
ResourceList pod_limits(const Value& pod_spec);

/// "Guaranteed", "Burstable" or "BestEffort".
std::string_view qos_class(const Value& pod_spec);

}  // namespace podfit

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/resources.hpp"
#include "model/validation/checks.hpp"

namespace podfit::validation {
namespace {

constexpr auto k_container_resources = std::to_array<std::string_view>({"cpu", "memory", "ephemeral-storage"});
constexpr auto k_counted_resources = std::to_array<std::string_view>(
    {"configmaps", "persistentvolumeclaims", "pods", "replicationcontrollers", "resourcequotas", "secrets", "services",
     "services.loadbalancers", "services.nodeports"});

bool is_bare(std::string_view name) { return name.find('/') == std::string_view::npos; }

bool is_whole_pages(std::string_view name, const Quantity& amount) {
  const auto page = Quantity::parse(name.substr(name.find('-') + 1));
  return page && page->value() > 0 && page->milli() % 1000 == 0 && amount.value() % page->value() == 0;
}

void check_pod_resource_name(const Field& entry, std::string_view name) {
  if (!check_resource_name(entry, name) || is_pod_level_resource(name)) return;
  entry.unsupported(Value::string(name), std::to_array<std::string_view>({"cpu", "hugepages-", "memory"}));
}

void check_request_against_limit(const Field& resources, std::string_view name) {
  const auto request = resources["requests"][name];
  const auto limit = resources["limits"][name];
  if (!limit) {
    if (may_overcommit(name)) return;
    return request.reported_as(resources["limits"])
        .hinting(fmt::format("set a limit of {} for {} too", request.text(), name))
        .required("Limit must be set for non overcommitable resources");
  }
  const auto order = quantity_of(request.value()) <=> quantity_of(limit.value());
  if (may_overcommit(name) ? order <= 0 : order == 0) return;
  // A limit that was injected is what the author of the request could not see.
  const auto& blamed = limit.value().origin() != nullptr && limit.value().span() ? limit : request;
  blamed.reported_as(resources["requests"])
      .invalid(request.value(), fmt::format("must be {}equal to {} limit of {}",
                                            may_overcommit(name) ? "less than or " : "", name, limit.text()));
}

void check_requirements(const Field& resources, void (*check_name)(const Field&, std::string_view)) {
  bool has_pages = false;
  bool has_compute = false;
  for (const std::string_view side : {"limits", "requests"}) {
    for (const auto& [name, amount] : resources.value()[side].members()) {
      const auto entry = resources[side].entry(name);
      check_name(entry, name);
      check_resource_amount(entry, name);
      if (side == "requests") check_request_against_limit(resources, name);
      if (is_huge_pages(name) && !is_whole_pages(name, quantity_of(amount))) {
        entry.invalid(fmt::format("{} is not positive integer multiple of {}", amount.text(), name));
      }
      has_pages = has_pages || is_huge_pages(name);
      has_compute = has_compute || name == "cpu" || name == "memory";
    }
  }
  if (has_pages && !has_compute) resources.forbidden("HugePages require cpu or memory");
}

void check_covers_containers(const Field& pod_spec, std::string_view side) {
  for (const auto& [name, total] : container_total(pod_spec.value(), side)) {
    const auto own = pod_spec["resources"][side].entry(name);
    if (own && (side == "requests" || is_huge_pages(name)) && total > quantity_of(own.value())) {
      own.invalid(fmt::format("must be greater than or equal to aggregate container {} of {}", side, total.str()));
    }
  }
}

}  // namespace

bool is_standard_quota_resource(std::string_view name) {
  if (name == "requests.storage" || is_huge_pages(name) || name.starts_with("requests.hugepages-")) return true;
  if (std::ranges::count(k_counted_resources, name) > 0) return true;
  if (name.starts_with("requests.") || name.starts_with("limits.")) name.remove_prefix(name.find('.') + 1);
  return std::ranges::count(k_container_resources, name) > 0;
}

bool check_resource_name(const Field& entry, std::string_view name) {
  if (!check_text(entry, name, qualified_name)) return false;
  if (!is_bare(name) || name == "storage" || is_standard_quota_resource(name)) return true;
  entry.hinting(name == "gpu" ? "did you mean \"nvidia.com/gpu\"?" : suggestion(name, k_container_resources))
      .invalid(Value::string(name), "must be a standard resource type or fully qualified");
  return false;
}

void check_container_resource_name(const Field& entry, std::string_view name) {
  check_resource_name(entry, name);
  if (is_bare(name)) {
    if (is_huge_pages(name) || std::ranges::count(k_container_resources, name) > 0) return;
    entry.invalid(Value::string(name), "must be a standard resource for containers");
  } else if (!may_overcommit(name) &&
             !(is_extended_resource(name) && qualified_name(fmt::format("requests.{}", name)).empty())) {
    entry.invalid(Value::string(name), "doesn't follow extended resource name standard");
  }
}

void check_resource_amount(const Field& entry, std::string_view name) {
  const auto amount = quantity_of(entry.value());
  if (amount.is_negative()) entry.invalid("must be greater than or equal to 0");
  if (amount == Quantity::of(amount.value()) || amount.milli() % 1000 == 0) return;
  if (is_extended_resource(name) || std::ranges::count(k_counted_resources, name) > 0)
    entry.invalid("must be an integer");
}

void check_container_resources(const Field& resources) { check_requirements(resources, check_container_resource_name); }

void check_pod_level_resources(const Field& pod_spec) {
  const auto resources = pod_spec["resources"];
  if (pod_spec.value()["os"]["name"].text() == "windows")
    return resources.forbidden("may not be set for a windows pod");
  if (const auto claims = resources["claims"]) claims.forbidden("claims may not be set for Resources at pod-level");
  check_requirements(resources, check_pod_resource_name);
  check_covers_containers(pod_spec, "requests");
  check_covers_containers(pod_spec, "limits");
  const auto containers = pod_spec["containers"].reported_as(resources["containers"]);
  for (const auto& container : containers.items()) {
    for (const auto& [name, limit] : container.value()["resources"]["limits"].members()) {
      const auto& ceiling = resources.value()["limits"][name];
      if (!ceiling || quantity_of(limit) <= quantity_of(ceiling)) continue;
      container["resources"]["limits"][name]
          .reported_as(container.entry(name)["limits"])
          .invalid(fmt::format("must be less than or equal to pod limits of {}", ceiling.text()));
    }
  }
}

}  // namespace podfit::validation

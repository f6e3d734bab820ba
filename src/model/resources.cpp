#include "model/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace podfit {
namespace {

bool is_native(std::string_view resource) {
  return resource.find('/') == std::string_view::npos || resource.find("kubernetes.io/") != std::string_view::npos;
}

void raise_to(ResourceList& total, const ResourceList& floor) {
  for (const auto& [name, quantity] : floor) {
    auto& held = total.try_emplace(name, quantity).first->second;
    if (quantity > held) held = quantity;
  }
}

ResourceList with_pod_level(ResourceList total, const Value& pod_level) {
  for (const auto& [name, quantity] : pod_level.members()) {
    if (is_pod_level_resource(name)) total[name] = quantity_of(quantity);
  }
  return total;
}

}  // namespace

Quantity quantity_of(const Value& value) {
  if (!value) return {};
  return Quantity::parse(value.text()).value_or(Quantity()).rounded_to_milli();
}

ResourceList resource_list(const Value& list) {
  ResourceList decoded;
  for (const auto& [name, quantity] : list.members()) decoded.emplace(name, quantity_of(quantity));
  return decoded;
}

void add_to(ResourceList& total, const ResourceList& more) {
  for (const auto& [name, quantity] : more) {
    if (const auto [held, is_new] = total.try_emplace(name, quantity); !is_new) held->second += quantity;
  }
}

bool is_huge_pages(std::string_view resource) { return resource.starts_with("hugepages-"); }

bool is_extended_resource(std::string_view resource) {
  return !is_native(resource) && !resource.starts_with("requests.");
}

bool may_overcommit(std::string_view resource) { return is_native(resource) && !is_huge_pages(resource); }

bool is_pod_level_resource(std::string_view resource) {
  return resource == "cpu" || resource == "memory" || is_huge_pages(resource);
}

std::int64_t scheduler_amount(std::string_view resource, const Quantity& quantity) {
  return resource == "cpu" ? quantity.milli() : quantity.value();
}

std::int64_t amount_in(const Value& holder, std::string_view side, std::string_view resource) {
  return scheduler_amount(resource, quantity_of(holder["resources"][side][resource]));
}

std::string readable_amount(std::string_view resource, std::int64_t amount) {
  // Nobody reads thousandths in a sum of hundreds of cores.
  if (resource == "cpu") return (amount < 200'000 ? Quantity::of_milli(amount) : Quantity::of(amount / 1000)).str();
  const bool bytes = resource == "memory" || resource.ends_with("storage") || is_huge_pages(resource);
  if (!bytes) return std::to_string(amount);
  for (const auto format : {Quantity::Format::Binary, Quantity::Format::Decimal}) {
    if (auto exact = Quantity::of(amount, format).str(); exact.size() <= 6 && (amount < 1024 || exact.back() > '9')) {
      return exact;
    }
  }
  constexpr std::array k_units = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
  std::size_t unit = 0;
  auto size = static_cast<double>(amount);
  for (; std::abs(size) >= 1024; ++unit) size /= 1024;
  return fmt::format("{:.4g}{}", size, k_units.at(unit));
}

bool is_sidecar(const Value& init_container) { return init_container["restartPolicy"].text() == "Always"; }

std::vector<Value> all_containers(const Value& pod_spec) {
  std::vector<Value> all;
  for (const auto* list : {"initContainers", "containers"}) {
    all.insert(all.end(), pod_spec[list].items().begin(), pod_spec[list].items().end());
  }
  return all;
}

ResourceList container_total(const Value& pod_spec, std::string_view field, const ResourceList& fallback) {
  const auto of = [&](const Value& container) {
    auto list = resource_list(container["resources"][field]);
    list.insert(fallback.begin(), fallback.end());
    return list;
  };
  ResourceList running;
  for (const auto& container : pod_spec["containers"].items()) add_to(running, of(container));
  ResourceList sidecars;
  ResourceList starting;
  for (const auto& container : pod_spec["initContainers"].items()) {
    auto own = of(container);
    if (is_sidecar(container)) {
      add_to(running, own);
      add_to(sidecars, own);
      raise_to(starting, sidecars);
    } else {
      add_to(own, sidecars);
      raise_to(starting, own);
    }
  }
  raise_to(running, starting);
  return running;
}

ResourceList pod_requests(const Value& pod_spec, const ResourceList& fallback) {
  auto total = with_pod_level(container_total(pod_spec, "requests", fallback), pod_spec["resources"]["requests"]);
  add_to(total, resource_list(pod_spec["overhead"]));
  return total;
}

ResourceList pod_limits(const Value& pod_spec) {
  auto total = with_pod_level(container_total(pod_spec, "limits"), pod_spec["resources"]["limits"]);
  for (const auto& [name, overhead] : resource_list(pod_spec["overhead"])) {
    if (const auto limit = total.find(name); limit != total.end() && !limit->second.is_zero())
      limit->second += overhead;
  }
  return total;
}

std::string_view qos_class(const Value& pod_spec) {
  const auto holders = pod_spec["resources"] ? std::vector{pod_spec} : all_containers(pod_spec);
  bool any = false;
  bool guaranteed = true;
  for (const auto* resource : {"cpu", "memory"}) {
    Quantity requests;
    Quantity limits;
    for (const auto& holder : holders) {
      const auto limit = quantity_of(holder["resources"]["limits"][resource]);
      guaranteed = guaranteed && !limit.is_zero();
      limits += limit;
      requests += quantity_of(holder["resources"]["requests"][resource]);
    }
    any = any || !requests.is_zero() || !limits.is_zero();
    guaranteed = guaranteed && requests == limits;
  }
  if (!any) return "BestEffort";
  return guaranteed ? "Guaranteed" : "Burstable";
}

}  // namespace podfit

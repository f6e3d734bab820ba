#include "analysis/gpu/memory_resource.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace podfit::gpu {
namespace {

/// What the name of a resource says of it.
enum class NameSays { OtherThing, Nothing, Gpu, Memory, GpuMemory };

NameSays what_name_says(std::string_view resource) {
  auto name = lowercase(resource);
  std::ranges::replace_if(name, [](char each) { return each == '.' || each == '_'; }, '-');
  // A company's domain may hold any word.
  const auto own = '-' + name.substr(name.find('/') + 1) + '-';
  if (contains_any(name,
                   {"rdma", "sriov", "mellanox", "vpc-amazonaws-com/", "networking-gke-io", "kubevirt-io/", "sgx"}) ||
      contains_any(own, {"-efa-",   "-eni-", "-nic",  "-ib-",    "hca",       "mlnx",    "infiniband", "roce-",
                         "fpga",    "pmem",  "disk",  "storage", "bandwidth", "percent", "ratio-",     "core",
                         "compute", "slot",  "count", "replica", "-number-",  "-mig-"}))
    return NameSays::OtherThing;
  const bool says_gpu = contains_any(own, {"gpu", "cuda", "vram", "hbm"});
  if (contains_any(own, {"mem", "vram", "hbm", "-ram-", "-gb-", "-gib-", "-gi-", "-mb-", "-mib-", "-mi-", "-bytes-"}))
    return says_gpu || contains_any(name, {"nvidia-com/", "gpu-"}) ? NameSays::GpuMemory : NameSays::Memory;
  if (own == "-gpu-" || own == "-gpu-shared-") return NameSays::OtherThing;
  return says_gpu ? NameSays::Gpu : NameSays::Nothing;
}

/// The unit in which `amount` is between `least` and `most` times `total`; 0 if there is none.
std::int64_t unit_between(std::int64_t amount, std::int64_t total, double least, double most) {
  const auto ratio = [&](std::int64_t unit) {
    return static_cast<double>(amount) * static_cast<double>(unit) / static_cast<double>(total);
  };
  constexpr std::pair<std::int64_t, std::int64_t> k_units[] = {
      {1, 1}, {1 << 10, 1 << 10}, {1 << 20, 1'000'000}, {1 << 30, 1'000'000'000}};
  for (const auto& [binary, decimal] : k_units) {
    // A reserve or an overcommit hides the difference between the two, so only a close match shows a decimal unit.
    const auto miss = std::abs(ratio(decimal) - 1);
    const bool is_close = miss <= 0.01 || amount == total / decimal;
    const auto unit = is_close && miss < std::abs(ratio(binary) - 1) ? decimal : binary;
    if (ratio(unit) >= least && ratio(unit) <= most) return unit;
  }
  return 0;
}

/// The less the name says, the better the amount must match.
std::int64_t inferred_unit(NameSays says, std::int64_t amount, std::int64_t total, bool has_plugin) {
  if (total == 0 || says == NameSays::OtherThing) return 0;
  if (says == NameSays::GpuMemory) return unit_between(amount, total, 0.5, 3);
  if (says == NameSays::Memory) return unit_between(amount, total, 0.75, 1.1);
  // Any device may happen to number as many as the cards have gibibytes. None numbers as many as their mebibytes.
  if (const auto unit = unit_between(amount, total, 0.85, 1.1); unit <= k_mebibyte) return unit;
  return says == NameSays::Gpu || !has_plugin ? unit_between(amount, total, 0.99, 1.01) : 0;
}

}  // namespace

std::int64_t advertised(const Node& node, std::string_view resource) {
  std::int64_t most = 0;
  for (const auto* amounts : {&node.capacity, &node.allocatable}) {
    const auto found = std::ranges::find_if(*amounts, [&](const Amount& each) { return each.resource == resource; });
    if (found != amounts->end()) most = std::max(most, found->amount);
  }
  return most;
}

std::optional<MemoryResource> memory_resource_of(const Node& node, const GpuSettings& settings, std::int64_t total,
                                                 bool has_plugin) {
  for (const auto& [name, unit] : settings.memory_units) {
    if (const auto amount = advertised(node, name); amount > 0) return MemoryResource{name, amount, unit};
  }
  std::optional<MemoryResource> best;
  auto best_says = NameSays::OtherThing;
  for (const auto& each : node.allocatable) {
    if (!is_extended_resource(each.resource.text())) continue;
    const auto says = what_name_says(each.resource.text());
    const auto amount = advertised(node, each.resource.text());
    const auto unit = inferred_unit(says, amount, total, has_plugin);
    if (says <= best_says || (unit == 0 && says != NameSays::GpuMemory)) continue;
    best = {each.resource.str(), amount, unit};
    best_says = says;
  }
  return best;
}

}  // namespace podfit::gpu

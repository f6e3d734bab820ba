#include "analysis/gpu/dra.hpp"

#include <fmt/core.h>

namespace podfit::gpu {
namespace {

/// In `v1beta1`, a device has its attributes and capacity under `basic`.
const Value& device_fields(const Value& device) { return device["basic"] ? device["basic"] : device; }

std::string device_key(const Value& driver, const Value& pool, const Value& device) {
  return fmt::format("{} {} {}", driver.text(), pool.text(), device.text());
}

/// A driver replaces the slices of a pool one by one, and only the newest generation counts.
bool is_outdated_slice(const Value& slice, std::span<const Value> all) {
  const auto& spec = slice["spec"];
  return std::ranges::any_of(all, [&](const Value& other) {
    const auto& pool = other["spec"]["pool"];
    return other["spec"]["driver"] == spec["driver"] && pool["name"] == spec["pool"]["name"] &&
           pool["generation"].integer_or(0) > spec["pool"]["generation"].integer_or(0);
  });
}

}  // namespace

DraDevices::DraDevices(const Cluster& cluster) : m_cluster(cluster) {
  for (const auto& slice : cluster.objects().list("ResourceSlice")) {
    // As `gpu.nvidia.com`, `gpu.amd.com` and `gpu.intel.com`.
    if (slice["spec"]["driver"].text().starts_with("gpu.") && !slice["spec"]["devices"].empty())
      m_slices[slice["spec"]["nodeName"].str()].push_back(slice);
  }
  if (m_slices.empty()) return;
  for (const auto& claim : cluster.objects().list_everywhere("ResourceClaim")) {
    for (const auto& user : claim["status"]["reservedFor"].items()) {
      if (user["resource"].text() != "pods") continue;
      auto& results = m_results[claim["metadata"]["namespace"].str() + '/' + user["name"].str()];
      std::ranges::copy(claim["status"]["allocation"]["devices"]["results"].items(), std::back_inserter(results));
    }
  }
}

std::optional<Sharing> DraDevices::sharing_of(const Node& node) const {
  const auto found = m_slices.find(node.name.text());
  if (found == m_slices.end()) return std::nullopt;
  const auto& slice = found->second.front();
  return Sharing{
      Scheme::Dra, Enforcement::Unknown,
      fmt::format("ResourceSlice {} of driver {}", slice["metadata"]["name"].text(), slice["spec"]["driver"].text()),
      "the allocation of ResourceClaims is not modelled",
      device_fields(slice["spec"]["devices"].at(0))["attributes"]["productName"]["string"].str()};
}

void DraDevices::enter(NodeLedger& ledger, Tenants& tenants) const {
  const auto& slices = m_slices.at(ledger.name);
  std::map<std::string, std::size_t> places;
  for (const auto& slice : slices) {
    if (is_outdated_slice(slice, slices)) continue;
    const auto& spec = slice["spec"];
    for (const auto& device : spec["devices"].items()) {
      const auto& uuid = device_fields(device)["attributes"]["uuid"]["string"];
      const auto memory = capped_bytes(quantity_of(device_fields(device)["capacity"]["memory"]["value"]).value(), 1);
      if (places.try_emplace(device_key(spec["driver"], spec["pool"]["name"], device["name"]), ledger.cards.size())
              .second)
        ledger.cards.push_back(
            {(uuid ? uuid : device["name"]).str(), memory > 0 ? std::optional(memory) : std::nullopt});
    }
  }
  ledger.is_recorded = true;
  for (const auto pod : tenants.candidates(ledger.node)) {
    if (!m_cluster.spec_of(pod).has_device_claims) continue;
    auto tenant = tenants.of(pod);
    const auto results = m_results.find(m_cluster.full_name(pod));
    if (results == m_results.end()) {
      ledger.is_recorded = false;
      ledger.tenants.push_back(std::move(tenant));
      continue;
    }
    tenant.cards = 0;
    for (const auto& result : results->second) {
      const auto place = places.find(device_key(result["driver"], result["pool"], result["device"]));
      if (place == places.end() || result["adminAccess"].is_true()) continue;
      seat(ledger.cards[place->second], ledger.tenants.size(), 0);
      ++tenant.cards;
    }
    if (tenant.cards > 0) ledger.tenants.push_back(std::move(tenant));
  }
}

}  // namespace podfit::gpu

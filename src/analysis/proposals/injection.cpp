#include <fmt/core.h>

#include <algorithm>

#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::proposals {
namespace {

std::vector<Edit> removals(const Value& range, const std::string& resource) {
  std::vector<Edit> edits;
  const auto items = range["spec"]["limits"].items();
  for (auto index = items.size(); index-- > 0;) {
    const Path item = {"spec", "limits", index};
    for (const auto& [field, list] : items[index].members()) {
      if (!list[resource].is_missing())
        edits.push_back(
            {Edit::Kind::Remove, item / (list.members().size() == 1 ? Path{field} : Path{field, resource})});
    }
  }
  return edits;
}

/// A default that equals the max is what the API server makes of a max alone.
bool is_meant_as_default(const Value& range, const std::string& resource) {
  return std::ranges::any_of(range["spec"]["limits"].items(), [&](const Value& item) {
    return item["default"][resource] && quantity_of(item["default"][resource]) != quantity_of(item["max"][resource]);
  });
}

/// What the namespace's pods hold and its workloads ask for, so that the new quota refuses none of them.
Quantity demand(const Cluster& cluster, std::span<const ObjectOutcome> change, const std::string& namespace_name,
                const std::string& resource) {
  Quantity total;
  for (const auto shape : cluster.shapes_in(Symbol(namespace_name))) {
    const auto* request = find_in(cluster.shape(shape).spec->requests, resource);
    const auto is_live = [&](PodId id) {
      return cluster.pod(id).exists() && cluster.pod(id).created < k_simulated_epoch;
    };
    if (request != nullptr) total += request->times(std::ranges::count_if(cluster.pods_of(shape), is_live));
  }
  for (const auto& [applied, workload] : change) {
    if (!workload || workload->is_unchanged || workload->pod["metadata"]["namespace"].text() != namespace_name)
      continue;
    const auto add = [&](const Value& pod, std::int64_t count) {
      for (const auto& container : all_containers(pod["spec"])) {
        const auto& request = container["resources"]["requests"][resource];
        if (!limit_range_behind(request)) total += quantity_of(request).times(count);
      }
    };
    if (workload->roles.empty()) add(workload->pod, workload->desired);
    for (const auto& role : workload->roles) add(role.pod, role.desired);
  }
  return total;
}

Quantity offered(const Nodes& nodes, const std::string& resource) {
  const Symbol name(resource);
  Quantity total;
  for (const auto& node : nodes) {
    if (node.added_by.empty()) total += Quantity::of(amount_of(node.allocatable, name));
  }
  return total;
}

/// Nothing if the namespace has a quota on the resource already.
std::vector<Value> replacing_quota(const Cluster& cluster, std::span<const ObjectOutcome> change, const Value& range,
                                   const std::string& resource) {
  const auto namespace_name = range["metadata"]["namespace"].str();
  const auto key = "requests." + resource;
  auto quotas = cluster.objects().list("ResourceQuota", namespace_name);
  for (const auto& outcome : change) {
    const auto& each = outcome.applied.manifest;
    if (each["kind"].text() == "ResourceQuota" && each["metadata"]["namespace"].text() == namespace_name)
      quotas.push_back(each);
  }
  if (std::ranges::any_of(quotas, [&](const Value& each) { return static_cast<bool>(each["spec"]["hard"][key]); }))
    return {};

  auto name = lowercase(resource.substr(resource.find('/') + 1)) + "-quota";
  std::ranges::replace(name, '_', '-');
  while (std::ranges::any_of(quotas, [&](const Value& each) { return each["metadata"]["name"].text() == name; }))
    name += "-2";
  auto ceiling = Quantity::of(1);
  for (const auto& item : range["spec"]["limits"].items())
    ceiling = std::max(ceiling, quantity_of(item["max"][resource]));
  // Twice the demand leaves every workload room to surge, however it rolls out.
  const auto needed = demand(cluster, change, namespace_name, resource).times(2) + ceiling;
  // The LimitRange let the namespace use every device of the cluster, and a safe fix takes none of them away.
  const auto hard = Value::string(std::to_string(std::max(needed, offered(cluster.nodes(), resource)).value()));
  return {Value::object(
      {{"apiVersion", Value::string("v1")},
       {"kind", Value::string("ResourceQuota")},
       {"metadata", Value::object({{"name", Value::string(name)}, {"namespace", range["metadata"]["namespace"]}})},
       {"spec", Value::object({{"hard", Value::object({{key, hard}})}})}})};
}

}  // namespace

std::vector<std::pair<std::string, ObjectName>> injected_resources(const Value& pod) {
  std::vector<std::pair<std::string, ObjectName>> injected;
  for (const auto& container : all_containers(pod["spec"])) {
    for (const auto& [resource, request] : container["resources"]["requests"].members()) {
      const auto range = limit_range_behind(request);
      if (range && is_extended_resource(resource) && !quantity_of(request).is_zero())
        injected.emplace_back(resource, *range);
    }
  }
  return injected;
}

InjectionRemoval remove_injection(const Cluster& cluster, std::span<const ObjectOutcome> change, const Value& range,
                                  const std::string& resource) {
  auto quota = replacing_quota(cluster, change, range, resource);
  const bool is_blind = !quota.empty() && !cluster.has_snapshot();
  auto title = fmt::format("remove {} from {}", resource, name_of(range).str());
  if (!quota.empty()) {
    title += fmt::format(", and cap the whole namespace at {} with a ResourceQuota instead",
                         quota.front()["spec"]["hard"]["requests." + resource].text());
  }
  return {std::move(title), is_blind ? "with no snapshot, the quota may be too low for pods that run already" : "",
          removals(range, resource), std::move(quota)};
}

void for_injection(const Situation& situation, Proposals& found) {
  for (const auto& [resource, name] : injected_resources(situation.workload.pod)) {
    const auto range = find_policy(situation, name);
    auto [title, risk, edits, quota] = remove_injection(situation.cluster, situation.unedited, range, resource);
    if (edits.empty()) continue;
    if (situation.workload.verdict >= Verdict::Unknown && is_meant_as_default(range, resource))
      risk = "a workload that relies on this default loses its device";
    Candidate candidate{std::move(title), std::move(risk), Invasiveness::Tidy};
    edit_policy(situation, range, std::move(edits), candidate, std::move(quota));
    propose(found, std::move(candidate));
  }
}

}  // namespace podfit::proposals

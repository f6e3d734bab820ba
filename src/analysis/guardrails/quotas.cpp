#include <fmt/core.h>

#include <algorithm>

#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"
#include "model/disruption_budget.hpp"
#include "model/hami.hpp"
#include "workload/neighbourhood.hpp"

namespace podfit::guardrails {
namespace {

/// A sum of percentages or of priorities means nothing.
bool is_countable(std::string_view resource) {
  return !resource.ends_with("-percentage") && !resource.ends_with("cores") && resource != hami::k_priority;
}

/// How many pods it has beyond `pods` while old ones are replaced.
std::int64_t surge_of(const Value& object, std::int64_t pods) {
  const auto kind = kind_of(object);
  const auto& spec = object["spec"];
  const auto scaled = [&](const Value& surge) { return std::min(scaled_count(surge, pods, true), pods); };
  if (kind == "Deployment") return scaled(spec["strategy"]["rollingUpdate"]["maxSurge"]);
  if (kind == "DaemonSet") return scaled(spec["updateStrategy"]["rollingUpdate"]["maxSurge"]);
  if (kind == "CronJob") return spec["concurrencyPolicy"].text() == "Allow" ? pods : 0;
  if (kind.starts_with("LeaderWorkerSet."))
    return scaled(spec["rolloutStrategy"]["rollingUpdateConfiguration"]["maxSurge"]) > 0 ? pods : 0;
  if (const auto& canary = spec["strategy"]["canary"]; kind == k_rollout_kind && canary && !canary["trafficRouting"])
    return scaled(canary["maxSurge"] ? canary["maxSurge"] : Value::string("25%"));
  const bool never_rolls = is_workload_kind(kind) || kind.starts_with("PyTorchJob.") || kind.starts_with("JobSet.") ||
                           kind.starts_with("RayCluster.");
  // The others may run a whole new revision beside the old one.
  return never_rolls ? 0 : pods;
}

/// What one namespace asks of one resource.
struct Demand {
  std::int64_t now = 0;
  std::int64_t scaled = 0;  ///< With each workload at its maximum.
  std::int64_t peak = 0;    ///< And rolling out.
};
using Demands = std::map<std::string, Demand>;

/// Sums stop here, so that a few of them can be added without overflow. A demand that reaches it is not known.
constexpr std::int64_t k_largest_demand = std::int64_t{1} << 60;

std::int64_t capped(std::int64_t amount) { return std::clamp<std::int64_t>(amount, 0, k_largest_demand); }

void add_for_pods(std::int64_t& sum, const Quantity& amount, std::int64_t pods) {
  const auto each = capped(amount.value());
  sum = pods > 0 && each > k_largest_demand / pods ? k_largest_demand : capped(sum + each * pods);
}

Demands held_by(std::span<const PodId> pods, const Planner& planner) {
  Demands demands;
  for (const auto pod : pods) {
    if (!planner.cluster.pod(pod).exists()) continue;
    for (const auto& [resource, amount] : planner.cluster.spec_of(pod).requests) {
      if (!amount.is_zero() && planner.inventory.is_gpu_resource(resource))
        add_for_pods(demands[resource].now, amount, 1);
    }
  }
  return demands;
}

Demands demands_of(const Workload& workload, const Planner& planner) {
  auto demands = held_by(workload.pods, planner);
  for (const auto& sample : workload.samples) {
    const auto pods = std::min<std::int64_t>(sample.most, k_most_pods);
    for (const auto& [resource, amount] : planner.inventory.gpus_of(sample.admitted)) {
      auto& demand = demands[resource];
      add_for_pods(demand.scaled, amount, pods);
      add_for_pods(demand.peak, amount, surge_of(workload.object, pods));
    }
  }
  return demands;
}

void add_demands(Demands& total, const Demands& more) {
  for (const auto& [resource, demand] : more) {
    const auto scaled = std::max(demand.now, demand.scaled);
    auto& sum = total[resource];
    sum = {capped(sum.now + demand.now), capped(sum.scaled + scaled), capped(sum.peak + scaled + demand.peak)};
  }
}

/// The name of the quota that bounds the resource; empty if none does.
std::string quota_on(const std::string& resource, const std::string& home, const Cluster& cluster) {
  for (const auto& quota : cluster.objects().list("ResourceQuota", home)) {
    const auto& hard = quota["spec"]["hard"];
    if (hard["requests." + resource] || (resource == hami::k_memory && hard["limits." + resource]))
      return quota["metadata"]["name"].str();
  }
  return {};
}

void plan_quota(Planner& planner, const std::string& name, Home& home) {
  Demands total;
  Trial trial;
  add_demands(total, held_by(home.strays, planner));
  for (auto& workload : home.workloads) {
    const auto demands = demands_of(workload, planner);
    if (!demands.empty()) trial.restarted.push_back(&workload);
    add_demands(total, demands);
  }
  std::erase_if(total, [](const auto& each) { return !is_countable(each.first) || each.second.peak == 0; });
  const auto subject = "Namespace " + name;
  auto hard = Value::object();
  std::string sizes;
  for (const auto& [resource, demand] : total) {
    if (const auto quota = quota_on(resource, name, planner.cluster); !quota.empty()) {
      planner.note_present(subject, fmt::format("ResourceQuota {} bounds {}", quota, resource));
      continue;
    }
    if (demand.peak == k_largest_demand) {
      planner.leave_out(
          subject, fmt::format("its workloads may ask for 2^60 or more of {}, which is too much to count", resource));
      continue;
    }
    hard = hard.with("requests." + resource, Value::string(std::to_string(demand.peak)));
    sizes += fmt::format("\n{}: {} now, {} with every workload at its maximum, and {} if all roll out there at once.",
                         resource, demand.now, demand.scaled, demand.peak);
  }
  if (hard.empty() || !planner.may_guard(name, subject, "ResourceQuota")) return;
  planner.propose(
      new_object("v1", "ResourceQuota", name, planner.free_name("ResourceQuota", name, "podfit-gpus"),
                 Value::object({{"hard", hard}})),
      fmt::format("Keeps one job or autoscaler in {} from taking every free GPU. Raise it before you add a workload, "
                  "or for one that scales with no maximum.{}",
                  name, sizes),
      std::move(trial));
}

}  // namespace

void plan_quotas(Planner& planner) {
  for (auto& [name, home] : planner.inventory.homes) {
    if (planner.is_wanted(name, home)) plan_quota(planner, name, home);
  }
}

}  // namespace podfit::guardrails

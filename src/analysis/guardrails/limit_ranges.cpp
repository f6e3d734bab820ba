#include <fmt/core.h>

#include <algorithm>

#include "analysis/guardrails/planner.hpp"
#include "base/text.hpp"
#include "model/kinds.hpp"

namespace podfit::guardrails {
namespace {

/// The resources that get a default request, each with the most that it may be.
constexpr std::pair<std::string_view, std::string_view> k_default_requests[] = {{"cpu", "100m"}, {"memory", "128Mi"}};

/// What the containers of a namespace state of one resource.
struct Stated {
  std::vector<Quantity> amounts;  ///< In rising order, zeros left out.
  std::vector<Workload*> lacking;
};

Stated stated_in(Home& home, std::string_view side, std::string_view resource) {
  Stated stated;
  for (auto& workload : home.workloads) {
    bool lacks = false;
    // The submitted pod counts too, since a default comes before whatever a webhook would give.
    for (const auto& sample : workload.samples) {
      for (const auto* pod : {&sample.submitted, &sample.admitted}) {
        for (const auto& container : all_containers((*pod)["spec"])) {
          const auto& written = container["resources"][side][resource];
          lacks = lacks || !written;
          if (pod == &sample.admitted && !quantity_of(written).is_zero())
            stated.amounts.push_back(quantity_of(written));
        }
      }
    }
    if (lacks) stated.lacking.push_back(&workload);
  }
  std::ranges::sort(stated.amounts);
  return stated;
}

/// The name of the LimitRange that gives containers a request; empty if none does.
std::string range_giving(std::string_view resource, const std::string& home, const Cluster& cluster) {
  for (const auto& range : cluster.objects().list("LimitRange", home)) {
    for (const auto& item : range["spec"]["limits"].items()) {
      if (item["type"].text() == "Container" && item["defaultRequest"][resource])
        return range["metadata"]["name"].str();
    }
  }
  return {};
}

/// Such an autoscaler is idle while a request is missing, and would scale to its maximum on a small one.
bool scales_by_utilization(const Value& autoscaler, std::string_view resource) {
  const auto& spec = autoscaler["spec"];
  const auto is_metric = [&](const Value& metric) {
    const auto& source = metric["resource"] ? metric["resource"] : metric["containerResource"];
    return source["name"].text() == resource && source["target"]["type"].text() == "Utilization";
  };
  const auto is_trigger = [&](const Value& trigger) {
    return trigger["type"].text() == resource && trigger["metricType"].text() != "AverageValue";
  };
  const bool has_default_metric = autoscaler["kind"].text() == "HorizontalPodAutoscaler" && spec["metrics"].empty();
  return (has_default_metric && resource == "cpu") || std::ranges::any_of(spec["metrics"].items(), is_metric) ||
         std::ranges::any_of(spec["triggers"].items(), is_trigger);
}

/// The largest that the namespace has. Nothing unless every container has its own, since nothing shows how much memory
/// one without a limit uses.
std::optional<Quantity> default_memory_limit(const std::string& name, Home& home, const Cluster& cluster) {
  const auto limits = stated_in(home, "limits", "memory");
  // Live pods show the sidecars of webhooks that are not modelled.
  const auto is_unbounded = [](const Value& pod) {
    return !std::ranges::all_of(all_containers(pod["spec"]), [](const Value& container) {
      return static_cast<bool>(container["resources"]["limits"]["memory"]);
    });
  };
  if (!limits.lacking.empty() || limits.amounts.empty() ||
      std::ranges::any_of(cluster.objects().list("Pod", name), is_unbounded))
    return std::nullopt;
  return limits.amounts.back();
}

void plan_limit_range(Planner& planner, const std::string& name, Home& home) {
  const auto subject = "Namespace " + name;
  auto requests = Value::object();
  std::set<Workload*> lacking;
  std::string giver;
  std::string obstacle = home.unsampled(planner.cluster);
  for (const auto& [resource, most] : k_default_requests) {
    if (auto range = range_giving(resource, name, planner.cluster); !range.empty()) {
      giver = std::move(range);
      continue;
    }
    const auto stated = stated_in(home, "requests", resource);
    auto amount = quantity_of(Value::string(most));
    if (!stated.amounts.empty()) amount = std::min(amount, stated.amounts[(stated.amounts.size() - 1) / 2]);
    requests = requests.with(resource, Value::string(amount.str()));
    for (auto* workload : stated.lacking) {
      lacking.insert(workload);
      if (!obstacle.empty() || !scales_by_utilization(workload->autoscaler, resource)) continue;
      obstacle = fmt::format("{} would scale {} by a {} request that nobody chose; give it one of its own first",
                             name_of(workload->autoscaler).str(), workload->name(), resource);
    }
  }
  if (requests.empty()) return planner.note_present(subject, fmt::format("LimitRange {} gives defaults", giver));
  if (!planner.may_guard(name, subject, "LimitRange") || !planner.sees(subject, {"ResourceQuota"}, name)) return;
  if (!obstacle.empty()) return planner.leave_out(subject, std::move(obstacle));

  auto item = Value::object({{"type", Value::string("Container")}, {"defaultRequest", requests}});
  auto why = fmt::format(
      "Gives a container in {} that states no request a small one, so that the scheduler counts it. It has no max, "
      "since a max becomes the default limit.",
      name);
  if (const auto limit = requests["memory"] ? default_memory_limit(name, home, planner.cluster) : std::nullopt) {
    item = item.with({"default", "memory"}, Value::string(limit->str()));
    why += " The memory limit is the largest that a container there has; one that requests more needs its own.";
  } else if (requests["memory"]) {
    why += " It gives no memory limit, since a container there has none and may use any amount.";
  }
  const std::vector affected(lacking.begin(), lacking.end());
  std::vector<std::string> names;
  names.reserve(affected.size());
  for (const auto* workload : affected) names.push_back(workload->name());
  if (!names.empty()) why += fmt::format("\nIt changes the next pods of {}.", abridged(names));
  planner.propose(new_object("v1", "LimitRange", name, planner.free_name("LimitRange", name, "podfit-defaults"),
                             Value::object({{"limits", Value::array({item})}})),
                  std::move(why), {.admitted = affected, .restarted = affected});
}

}  // namespace

void plan_limit_ranges(Planner& planner) {
  for (auto& [name, home] : planner.inventory.homes) {
    if (planner.is_wanted(name, home) && !home.is_empty()) plan_limit_range(planner, name, home);
  }
}

}  // namespace podfit::guardrails

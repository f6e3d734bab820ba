#include "workload/custom/argo_strategy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "model/disruption_budget.hpp"
#include "workload/kinds.hpp"

namespace podfit::workload {
namespace {

std::int64_t full_weight_of(const Value& canary) {
  return std::max<std::int64_t>(count_or(canary["trafficRouting"]["maxTrafficWeight"], 100), 1);
}

/// With no router, the share of pods is the share of traffic: the nearest one wins, with a pod more if it may surge.
RolloutStrategy::Stage nearest_pod_split(const RolloutStrategy& strategy, std::int64_t weight) {
  const auto replicas = strategy.replicas;
  const auto above = (replicas * weight + 99) / 100;
  const auto below = replicas * weight / 100;
  const bool may_be_one_sided = weight == 0 || weight == 100 || (replicas == 1 && strategy.surge == 0);
  RolloutStrategy::Stage best{0, replicas};
  auto least_error = HUGE_VAL;
  const auto consider = [&](std::int64_t updated, std::int64_t total) {
    const auto error =
        std::abs(static_cast<double>(updated * 100) / static_cast<double>(total) - static_cast<double>(weight));
    if (error >= least_error) return;
    least_error = error;
    best = {updated, total - updated};
  };
  for (auto total = replicas; replicas > 0 && total <= replicas + (strategy.surge > 0 ? 1 : 0); ++total) {
    if (above < total || may_be_one_sided) consider(above, total);
    if (total * weight % 100 != 50 && (below > 0 || may_be_one_sided)) consider(below, total);
  }
  return best;
}

void plan_basic_canary(const Value& canary, RolloutStrategy& strategy) {
  const auto bound = [&](const char* field, bool rounds_up) {
    return scaled_count(canary[field] ? canary[field] : Value::string("25%"), strategy.replicas, rounds_up);
  };
  strategy.is_basic_canary = true;
  strategy.surge = bound("maxSurge", true);
  strategy.unavailable = std::min(bound("maxUnavailable", false), strategy.replicas);
  if (strategy.surge == 0 && strategy.unavailable == 0) strategy.unavailable = 1;
  strategy.words = fmt::format("maxSurge {}, maxUnavailable {}", strategy.surge, strategy.unavailable);
  if (!canary["steps"].empty()) strategy.words += ", in canary steps";
  std::int64_t weight = 0;
  for (const auto& step : canary["steps"].items()) {
    weight = std::min<std::int64_t>(count_or(step["setWeight"], weight), 100);
    strategy.stages.push_back(nearest_pod_split(strategy, weight));
    strategy.stages.back().step = std::ssize(strategy.stages) - 1;
  }
}

void plan_routed_canary(const Value& canary, RolloutStrategy& strategy) {
  const auto replicas = strategy.replicas;
  const auto full = full_weight_of(canary);
  const auto fewest = std::min(count_or(canary["minPodsPerReplicaSet"], 0), replicas);
  const auto pods_for = [&](std::int64_t weight) {
    const auto count = (replicas * std::clamp<std::int64_t>(weight, 0, full) + full - 1) / full;
    return count == 0 ? 0 : std::max(count, fewest);
  };
  const bool is_dynamic = canary["dynamicStableScale"].is_true();
  std::int64_t index = 0;
  std::int64_t weight = 0;
  auto stable = replicas;
  Value scale;
  for (const auto& step : canary["steps"].items()) {
    weight = count_or(step["setWeight"], weight);
    if (const auto& set = step["setCanaryScale"]) scale = set["matchTrafficWeight"].is_true() ? Value() : set;
    const auto scaled_weight = scale["replicas"] ? 0 : count_or(scale["weight"], weight);
    const auto updated = count_or(scale["replicas"], pods_for(scaled_weight));
    // Traffic moves only to pods that are available, and the stable set shrinks only after it has.
    const auto after = is_dynamic ? pods_for(full - std::min(weight, scaled_weight)) : replicas;
    if (after < stable) strategy.stages.push_back({updated, stable, index});
    strategy.stages.push_back({updated, stable = after, index++});
  }
  strategy.stages.push_back({replicas, stable, index});
  strategy.words = is_dynamic ? "canary with dynamicStableScale" : "canary with traffic routing";
}

std::string go_value(const Value& value) { return value.is_string() || !value ? quote(value.text()) : value.str(); }

FieldError invalid_strategy_field(std::string_view path, const Value& at, std::string_view cause) {
  return {fmt::format("spec.strategy.{}: Invalid value: {}: {}", path, go_value(at), cause), at};
}

std::optional<FieldError> canary_error(const Value& canary) {
  const auto is_zero = [](const Value& bound) { return bound && scaled_count(bound, 100, true) == 0; };
  if (is_zero(canary["maxSurge"]) && is_zero(canary["maxUnavailable"]))
    return invalid_strategy_field("maxSurge", canary["maxSurge"], "MaxSurge and MaxUnavailable both can not be zero");
  if (!canary["stableService"].empty() && canary["stableService"] == canary["canaryService"]) {
    return invalid_strategy_field("stableService", canary["stableService"],
                                  "This rollout uses the same service for the stable and canary services, but two "
                                  "different services are required.");
  }
  const auto& routing = canary["trafficRouting"];
  const auto& delay = canary["scaleDownDelaySeconds"];
  if (delay && !routing) {
    return invalid_strategy_field("scaleDownDelaySeconds", delay,
                                  "Canary scaleDownDelaySeconds can only be used with traffic routing");
  }
  if (const auto& dynamic = canary["dynamicStableScale"]; dynamic.is_true() && (!routing || delay)) {
    return invalid_strategy_field("dynamicStableScale", dynamic,
                                  routing ? "Canary dynamicStableScale cannot be used with scaleDownDelaySeconds"
                                          : "Canary dynamicStableScale can only be used with traffic routing");
  }
  std::size_t index = 0;
  for (const auto& step : canary["steps"].items()) {
    if (const auto weight = step["setWeight"].integer_or(0); weight < 0 || weight > full_weight_of(canary)) {
      return invalid_strategy_field(fmt::format("steps[{}].setWeight", index), step["setWeight"],
                                    fmt::format("SetWeight needs to be between 0 and {}", full_weight_of(canary)));
    }
    if (step["setCanaryScale"] && !routing) {
      return FieldError{
          "spec.strategy.trafficRouting: Required value: SetCanaryScale requires TrafficRouting to be set",
          step["setCanaryScale"]};
    }
    ++index;
  }
  return std::nullopt;
}

}  // namespace

RolloutStrategy RolloutStrategy::decode(const Value& spec) {
  const auto replicas = count_or(spec["replicas"], 1);
  RolloutStrategy strategy{replicas};
  const auto& canary = spec["strategy"]["canary"];
  if (const auto& blue_green = spec["strategy"]["blueGreen"]) {
    strategy.stages = {{count_or(blue_green["previewReplicaCount"], replicas), replicas, 0}, {replicas, replicas, 1}};
    strategy.words = "blue-green";
  } else if (canary["trafficRouting"]) {
    plan_routed_canary(canary, strategy);
  } else {
    plan_basic_canary(canary, strategy);
  }
  if (!strategy.is_basic_canary) {
    const auto peak = std::ranges::max(strategy.stages, {}, [](const Stage& at) { return at.updated + at.stable; });
    strategy.words += fmt::format(", which peaks at {} old and {} new pods", peak.stable, peak.updated);
  }
  strategy.stages.push_back({replicas, 0, INT32_MAX});
  return strategy;
}

Refusal invalid_rollout(const Value& rollout, const FieldError& error) {
  return {"Argo Rollouts",
          fmt::format("The Rollout {} is invalid: {}", quote(rollout["metadata"]["name"].text()), error.text),
          false,
          {{error.at, error.hint.empty() ? "its controller refuses this" : error.hint}}};
}

std::optional<FieldError> rollout_strategy_error(const Value& spec) {
  const auto& strategy = spec["strategy"];
  const auto& blue_green = strategy["blueGreen"];
  if (!blue_green && !strategy["canary"]) {
    return FieldError{
        "spec.strategy: Required value: Rollout has missing field '.spec.strategy.canary or .spec.strategy.blueGreen'",
        strategy ? strategy : spec};
  }
  if (!blue_green) return canary_error(strategy["canary"]);
  if (strategy["canary"]) {
    return FieldError{
        "spec.strategy: Invalid value: \"blueGreen: true canary: true\": Multiple Strategies can not be listed",
        strategy};
  }
  if (blue_green["activeService"].text() != blue_green["previewService"].text()) return std::nullopt;
  return invalid_strategy_field("activeService", blue_green["activeService"],
                                "This rollout uses the same service for the active and preview services, but two "
                                "different services are required.");
}

}  // namespace podfit::workload

#include "admission/webhook/hami.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "admission/webhook/matching.hpp"
#include "base/text.hpp"
#include "model/hami_cluster.hpp"
#include "model/kinds.hpp"

namespace podfit::admission {
namespace {

constexpr auto k_hami_actor = "HAMi's webhook";

Refusal hami_denial(std::string_view reason, Refusal::Culprit culprit) {
  return {.plugin = "HAMi",
          .message = fmt::format("admission webhook {} denied the request: {}", quote(hami::k_webhook), reason),
          .culprits = {std::move(culprit)}};
}

/// By its configuration, or as its chart sets it up if the snapshot holds none.
bool hami_is_called(const Request& request) {
  if (request.cluster.shows(k_mutating_configuration)) {
    return std::ranges::any_of(webhooks_called_for(request, k_mutating_configuration), [](const CalledWebhook& each) {
      return each.webhook["name"].text() == hami::k_webhook;
    });
  }
  const auto opts_out = [](const Value& object) {
    return object["metadata"]["labels"]["hami.io/webhook"].text() == "ignore";
  };
  return !opts_out(request.object) && !opts_out(request.namespace_object()) && hami::is_installed(request.cluster);
}

/// The limit by which a container asks for a card; missing if it has none.
Value asking_limit(const Value& container) {
  for (const auto resource : {hami::k_cards, hami::k_memory, hami::k_percentage, hami::k_cores}) {
    if (const auto& limit = container["resources"]["limits"][resource]) return limit;
  }
  return {};
}

/// What it adds only spells out what was asked for, so it is a default, and nothing that is injected.
Value with_hami_defaults(Value container) {
  const auto asked = asking_limit(container);
  if (!asked) return container;
  const auto limits = container["resources"]["limits"];
  const auto add = [&](std::string_view resource, std::string_view amount) {
    const auto added =
        Value::string(amount).with_span(asked.span()).with_origin({Origin::Kind::ApiDefault, k_hami_actor, {}, asked});
    container = container.with({"resources", "limits", resource}, added);
  };
  if (!limits[hami::k_cards]) add(hami::k_cards, "1");
  const auto& percentage = limits[hami::k_percentage];
  const bool is_whole = percentage ? quantity_of(percentage).value() == 100 : !limits[hami::k_memory];
  if (is_whole && !limits[hami::k_cores]) add(hami::k_cores, "100");
  return container;
}

std::optional<Refusal> hami_objection(const Value& pod) {
  const auto requests = hami::requests_of(pod);
  for (const auto& each : requests) {
    const auto& percentage = each.written(hami::k_percentage);
    if (const auto amount = quantity_of(percentage).value(); amount < 0 || amount > 100) {
      return hami_denial(fmt::format("invalid {} value {} in container {}: must be an integer between 0 and 100",
                                     hami::k_percentage, amount, each.container["name"].text()),
                         {percentage, "is more than a whole card"});
    }
  }
  for (const auto& each : requests) {
    if (const auto& privileged = each.container["securityContext"]["privileged"]; privileged.is_true()) {
      return hami_denial(fmt::format("container {} is privileged", each.container["name"].text()),
                         {privileged, "would see every card of its node"});
    }
  }
  if (pod["spec"]["nodeName"].empty()) return std::nullopt;
  auto denial = hami_denial("pod has node assigned", {pod["spec"]["nodeName"], "skips the scheduler that picks cards"});
  denial.help = "name the node with a nodeSelector on kubernetes.io/hostname";
  return denial;
}

}  // namespace

void mutate_for_hami(Request& request) {
  if (request.old || kind_of(request.object) != "Pod") return;
  const auto scheduler = request.spec()["schedulerName"].text();
  if (scheduler != "default-scheduler" && scheduler != hami::k_scheduler) return;
  const auto device = hami::other_device(pod_limits(request.spec()));
  const bool asks = std::ranges::any_of(all_containers(request.spec()),
                                        [](const Value& each) { return static_cast<bool>(asking_limit(each)); });
  if ((!asks && device.empty()) || !hami_is_called(request)) return;
  if (!device.empty()) {
    request.unknowns.push_back(fmt::format("HAMi may place {}, and only its NVIDIA cards are modelled", device));
    return;
  }
  if (auto denial = hami_objection(request.object)) request.refusals.push_back(std::move(*denial));
  for (const auto& each : hami::requests_of(request.object)) {
    if (each.is_discarded && !hami::unit_slip(each).empty())
      request.unknowns.push_back("HAMi discards its request for a card: " + hami::unit_slip(each));
  }

  auto pod = request.object;
  for (const auto* list : {"initContainers", "containers"}) {
    const auto& written = request.spec()[list];
    std::vector<Value> containers;
    for (const auto& each : written.items()) containers.push_back(with_hami_defaults(each));
    if (!containers.empty()) pod = pod.with({"spec", list}, written.with_items(std::move(containers)));
  }
  if (scheduler != hami::k_scheduler)
    pod = pod.with({"spec", "schedulerName"}, added_by(k_hami_actor, Value::string(hami::k_scheduler)));
  request.mutate(k_hami_actor, pod);
}

std::optional<Refusal> hami_quota_denial(const Cluster& cluster, const Value& pod) {
  if (pod["spec"]["schedulerName"].text() != hami::k_scheduler) return std::nullopt;
  const auto home = pod["metadata"]["namespace"].str();
  const auto left = hami::Allowance::of(cluster, Symbol(home));
  if (!left.is_limited() || !hami_is_called(Request{{pod}, cluster, home})) return std::nullopt;
  const auto requests = hami::requests_of(pod);
  for (const auto& [resource, amount, limit] : {std::tuple(hami::k_memory, &hami::Request::memory, &left.memory),
                                                std::tuple(hami::k_cores, &hami::Request::cores, &left.cores)}) {
    std::int64_t together = 0;
    std::int64_t largest = 0;
    Value written;
    for (const auto& each : requests) {
      const auto asked = std::min<std::int64_t>(each.*amount * each.cards, INT32_MAX);
      if (!each.is_init) together += asked;
      if (asked > largest) written = each.written(resource);
      largest = std::max(largest, asked);
    }
    const auto needed = std::max(together, largest);
    if (needed == 0 || needed <= limit->left) continue;
    const auto detail = fmt::format("needs {}, and {} of {} is left", needed, std::max<std::int64_t>(limit->left, 0),
                                    limit->hard.text());
    auto denial = hami_denial("exceeding resource quota", {written, detail});
    denial.facts.push_back(
        {"ResourceQuota " + limit->quota["metadata"]["name"].str(), fmt::format("limits.{}: {}", resource, detail)});
    return denial;
  }
  return std::nullopt;
}

}  // namespace podfit::admission

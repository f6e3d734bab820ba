#include <fmt/core.h>

#include "analysis/origins.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/measured.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr Threshold k_cpu_limit_too_tight_thresholds[] = {
    {"ratio", 4, "The least limit, as a multiple of the request"},
    {"throttled-percent", 10, "With measurements, the most of its periods in which it may be throttled"}};

std::optional<Advice> measured_cpu_advice(const Subject& subject, const WrittenContainer& container,
                                          const usage::ContainerUse& use) {
  const auto& limit = container.admitted["resources"]["limits"]["cpu"];
  const auto amount = amount_in(container.admitted, "limits", "cpu");
  const auto peak = static_cast<std::int64_t>(std::min(use.peak_cpu.value_or(0) * 1000, 0x1p60));
  const auto percent = use.throttled_share.value_or(0) * 100;
  const bool is_throttled = percent > subject.threshold("throttled-percent");
  if (amount <= 0 || (!is_throttled && peak <= amount)) return {};
  auto facts = use.peak_cpu ? "has used " + readable_amount("cpu", peak) : "";
  if (is_throttled)
    facts += fmt::format("{}is throttled in {:.0f}% of its periods", facts.empty() ? "" : " and ", percent);
  Advice advice{fmt::format("{} has a CPU limit of {}, and {}", named(container), limit.text(), facts),
                {origin_label(limit)},
                container.name,
                {},
                Severity::Warning};
  // An average over minutes hides the bursts that are throttled.
  const auto raised = limit_for("cpu", std::max(peak, amount), 2);
  if (may_raise_limit(subject, container, "cpu", raised))
    advice.cure = raised_limit(container, "cpu", raised, "it may take more of its node's idle CPU, and of a quota");
  return advice;
}

std::vector<Advice> check_cpu_limit_too_tight(const Subject& subject) {
  const auto ratio = subject.threshold("ratio");
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    if (const auto use = measured_use(subject, container); use.throttled_share || use.peak_cpu) {
      auto advice = measured_cpu_advice(subject, container, use);
      if (advice) found.push_back(*advice);
      if (advice || use.throttled_share) continue;
    }
    const auto request = amount_in(container.admitted, "requests", "cpu");
    if (request % 1000 == 0 && request == amount_in(container.written, "limits", "cpu")) continue;
    auto advice = tight_limit(subject, container, "cpu", ratio);
    if (!advice) continue;
    const auto limit = limit_for("cpu", request, ratio);
    if (!may_raise_limit(subject, container, "cpu", limit)) continue;
    advice->cure = raised_limit(container, "cpu", limit,
                                qos_class(subject.pod()["spec"]) == "Guaranteed"
                                    ? "the pod's QoS class falls from Guaranteed to Burstable"
                                    : "it may take more of its node's idle CPU, and of a quota");
    found.push_back(std::move(*advice));
  }
  return found;
}

}  // namespace

const Rule k_cpu_limit_too_tight{
    .id = "cpu-limit-too-tight",
    .severity = Severity::Note,
    .summary = "a CPU limit leaves little room for bursts",
    .harm =
        "A CPU limit is enforced every 100 ms, so a short burst is throttled even on an idle node. That shows as slow "
        "starts and tail latency while average use looks low. Equal whole cores are left alone, since that is how a "
        "container gets cores of its own. So is a limit that a LimitRange or the pod's own limit keeps from going high "
        "enough. With --prometheus, the measured throttling and peak decide instead, and it is a warning.",
    .cure = "Raise the limit or remove it. The request alone secures a fair share on a busy node.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      resources:
        requests: {cpu: 250m, memory: 256Mi}
        limits: {cpu: 300m, memory: 256Mi}
)",
    .check = check_cpu_limit_too_tight,
    .thresholds = k_cpu_limit_too_tight_thresholds,
};

}  // namespace podfit::rules

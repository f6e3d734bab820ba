#include <fmt/core.h>

#include "analysis/origins.hpp"
#include "analysis/proposal.hpp"
#include "base/text.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/measured.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr Threshold k_memory_limit_too_tight_thresholds[] = {
    {"ratio", 1.5, "The least limit, as a multiple of the request"},
    {"peak-percent", 90, "With measurements, the most of the limit that the peak may reach"}};

Cure reserving_limit(const WrittenContainer& container) {
  const auto limit = container.admitted["resources"]["limits"]["memory"].text();
  Cure cure{fmt::format("request all {} of the memory limit, which may not go high enough", limit),
            "the pod needs that much room on a node"};
  for (const auto* side : {"requests", "limits"})
    cure.edits.push_back(proposals::set(container.path / Path{"resources", side, "memory"}, limit));
  return cure;
}

std::optional<Advice> measured_memory_advice(const Subject& subject, const WrittenContainer& container,
                                             const usage::ContainerUse& use) {
  const auto& limit = container.admitted["resources"]["limits"]["memory"];
  const auto amount = amount_in(container.admitted, "limits", "memory");
  const auto peak = static_cast<std::int64_t>(std::min(use.peak_memory.value_or(0), 0x1p60));
  const auto kills = use.oom_kills.value_or(0);
  const bool is_near =
      static_cast<double>(peak) * 100 > static_cast<double>(amount) * subject.threshold("peak-percent");
  if (amount <= 0 || (kills == 0 && !is_near)) return {};
  std::vector<std::string> facts;
  if (use.peak_memory) facts.push_back("has used " + readable_amount("memory", peak));
  if (kills > 0) facts.push_back("was OOM-killed " + counted(kills, "time"));
  Advice advice{
      fmt::format("{} has a memory limit of {}, and {}", named(container), limit.text(), join(facts, " and ")),
      {origin_label(limit)},
      container.name,
      {},
      Severity::Warning};
  // A container that was killed wanted more than any sample shows.
  const auto raised = limit_for("memory", kills > 0 ? std::max(peak, amount) : peak, k_room_over_peak);
  if (may_raise_limit(subject, container, "memory", raised)) {
    advice.cure = raised_limit(container, "memory", raised, "it may take more of its node's memory, and of a quota");
  }
  return advice;
}

std::vector<Advice> check_memory_limit_too_tight(const Subject& subject) {
  const auto ratio = subject.threshold("ratio");
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    if (const auto use = measured_use(subject, container); use.peak_memory || use.oom_kills > 0) {
      if (auto advice = measured_memory_advice(subject, container, use)) found.push_back(std::move(*advice));
      continue;
    }
    const auto request = amount_in(container.admitted, "requests", "memory");
    if (request == amount_in(container.written, "limits", "memory")) continue;
    auto advice = tight_limit(subject, container, "memory", ratio);
    if (!advice) continue;
    if (const auto limit = limit_for("memory", request, ratio); may_raise_limit(subject, container, "memory", limit)) {
      advice->cure = raised_limit(container, "memory", limit, "it may take more of its node's memory, and of a quota");
    } else if (!subject.pod()["spec"]["resources"]["requests"]["memory"]) {
      advice->cure = reserving_limit(container);
    } else {
      advice->help = "raise the pod's own memory limit, and then this one";
    }
    found.push_back(std::move(*advice));
  }
  return found;
}

}  // namespace

const Rule k_memory_limit_too_tight{
    .id = "memory-limit-too-tight",
    .severity = Severity::Note,
    .summary = "a memory limit leaves little room for peaks",
    .harm =
        "A container that passes its memory limit is killed at once. If the request is its normal use, a limit just "
        "above that leaves no room for a spike. A request and limit that were written as equal, or a limit alone, are "
        "taken as a deliberate reservation. With --prometheus, the measured peak and OOM kills decide instead, and it "
        "is a warning.",
    .cure = "Raise the limit. Or, if the limit is the real peak, request all of it.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      resources:
        requests: {cpu: 100m, memory: 512Mi}
        limits: {memory: 600Mi}
)",
    .check = check_memory_limit_too_tight,
    .thresholds = k_memory_limit_too_tight_thresholds,
};

}  // namespace podfit::rules

#include <fmt/core.h>

#include <algorithm>

#include "analysis/proposal.hpp"
#include "rules/pod/containers.hpp"
#include "rules/pod/measured.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr Threshold k_missing_memory_limit_thresholds[] = {
    {"ratio", 2, "The limit that the edit sets, as a multiple of the request"},
    // What the ratio gives once missing-requests is fixed, so that the order of the two edits does not matter.
    {"memory-mib", 256, "The limit that the edit sets where there is no request"}};

Cure limiting(const Path& holder, std::int64_t limit) {
  const auto text = proposals::spelled("memory", limit);
  return {"set a memory limit of " + text,
          "it is OOM-killed if it needs more than that",
          {proposals::set(holder / Path{"resources", "limits", "memory"}, text)}};
}

/// The pod's limit may not be under that of any container.
Advice for_whole_pod(const Subject& subject, double ratio) {
  const auto& spec = subject.pod()["spec"];
  const auto& request = spec["resources"]["requests"]["memory"];
  auto limit = limit_for("memory", amount_in(spec, "requests", "memory"), ratio);
  for (const auto& each : all_containers(spec)) limit = std::max(limit, amount_in(each, "limits", "memory"));
  return {fmt::format("the pod requests {} of memory and has no limit", request.text()),
          {{request.span(), "nothing caps its use"}},
          "",
          limiting(subject.pod_spec_path, limit)};
}

std::vector<Advice> check_missing_memory_limit(const Subject& subject) {
  const auto& spec = subject.pod()["spec"];
  if (amount_in(spec, "limits", "memory") > 0) return {};
  const auto ratio = std::max(subject.threshold("ratio"), 1.0);
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    if (amount_in(container.admitted, "limits", "memory") > 0) continue;
    if (amount_in(spec, "requests", "memory") > 0 &&
        value_at(subject.manifest(), subject.pod_spec_path)["resources"]["requests"]["memory"])
      return {for_whole_pod(subject, ratio)};

    Advice advice{
        named(container) + " has no memory limit", {container.label("nothing caps its memory")}, container.name};
    if (const auto& zero = container.written["resources"]["limits"]["memory"])
      advice.labels = {{zero.span(), "a limit of 0 is no limit"}};
    const auto request = amount_in(container.admitted, "requests", "memory");
    auto limit = request > 0 && !has_wrong_unit(subject, container.admitted, "requests", "memory")
                     ? limit_for("memory", request, ratio)
                     : limit_for("memory", 1 << 20, subject.threshold("memory-mib"));
    if (const auto peak = measured_use(subject, container).peak_memory; peak > 0) {
      const auto bytes = static_cast<std::int64_t>(std::min(*peak, 0x1p60));
      advice.message += ", and has used " + readable_amount("memory", bytes);
      limit = std::max(limit_for("memory", bytes, k_room_over_peak), request);
    }
    if (may_raise_limit(subject, container, "memory", limit)) {
      advice.cure = limiting(container.path, limit);
      if (!container.admitted["resources"]["requests"]["memory"]) advice.cure->risk += ", and it then requests as much";
    } else {
      advice.help = "set a memory limit within the bounds of the namespace's LimitRange";
    }
    found.push_back(std::move(advice));
  }
  return found;
}

}  // namespace

const Rule k_missing_memory_limit{
    .id = "missing-memory-limit",
    .severity = Severity::Warning,
    .summary = "a container has no memory limit",
    .harm =
        "A leak or one large request can take all of the node's memory, and other pods are evicted or OOM-killed with "
        "it. A limit that comes from a LimitRange or the pod's own resources counts. A missing CPU limit is never "
        "reported: a busy node shares CPU out by requests.",
    .cure = "Set a memory limit above the container's peak.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: web:1.0
      resources:
        requests: {cpu: 100m, memory: 256Mi}
)",
    .check = check_missing_memory_limit,
    .thresholds = k_missing_memory_limit_thresholds,
};

}  // namespace podfit::rules

#include <fmt/core.h>

#include <algorithm>

#include "analysis/failures.hpp"
#include "analysis/origins.hpp"
#include "rules/core/table.hpp"

namespace podfit::rules {
namespace {

/// A pod that fails because of it is reported as that failure instead.
std::vector<Advice> check_injected_extended_resource(const Subject& subject) {
  const auto& workload = subject.workload();
  std::vector<Advice> found;
  if (workload.verdict < Verdict::Unknown || workload.desired == 0) return found;
  for (const auto& container : all_containers(subject.pod()["spec"])) {
    const auto written = std::ranges::find(subject.containers, container["name"].text(), &WrittenContainer::name);
    for (const auto& [resource, request] : container["resources"]["requests"].members()) {
      // What a runtime or a sidecar's injector asks for is meant.
      const auto* injector = injector_of(request);
      const bool is_unasked =
          limit_range_behind(request) ||
          (injector != nullptr && written != subject.containers.end() && injector->kind != Origin::Kind::Controller);
      if (!is_extended_resource(resource) || !is_unasked || quantity_of(request).is_zero()) continue;
      auto advice = std::ranges::find(found, resource, &Advice::key);
      if (advice == found.end()) {
        advice = found.insert(advice, {.message = fmt::format("each {} holds {} that it never asked for",
                                                              workload.is_unchanged ? "new pod" : "pod", resource),
                                       .labels = {origin_label(request)},
                                       .key = resource,
                                       .help = injection_help(request, resource)});
      }
      if (written != subject.containers.end()) advice->labels.push_back(written->label("does not ask for " + resource));
      advice->details.push_back(describe_injection(container, "requests", resource, subject.around.cluster));
    }
  }
  if (!workload.unscaled || !lacks_only_injected_devices(*workload.unscaled, subject.pod())) return found;
  for (auto& advice : found) {
    advice.severity = Severity::Error;
    advice.message = fmt::format("its pods fit no node only because of {} that they never asked for", advice.key);
    const auto added = describe_scale_ups(workload);
    advice.details.push_back({added.empty()
                                  ? "They stay Pending, unless an autoscaler buys a node with that device for them."
                                  : "They run only once " + added + ", for a device that they do not use."});
  }
  return found;
}

}  // namespace

const Rule k_injected_extended_resource{"injected-extended-resource",
                                        Severity::Warning,
                                        "pods hold a GPU that they never asked for",
                                        "The pod runs, but a LimitRange gives it an extended resource. It keeps that "
                                        "device from the pods that need one, and can run only on nodes that have one. "
                                        "It is an error if an autoscaler would have to add such a node.",
                                        "Remove the resource from the LimitRange, and cap it with a ResourceQuota on "
                                        "requests.<resource>. Pods that run keep it until they are made again.",
                                        R"(apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
  - type: Container
    default: {nvidia.com/gpu: "1"}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - {name: main, image: web:1.0}
)",
                                        {},
                                        check_injected_extended_resource};

}  // namespace podfit::rules

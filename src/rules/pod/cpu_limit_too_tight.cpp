#include <fmt/core.h>

#include "rules/pod/containers.hpp"
#include "rules/pod/table.hpp"

namespace podfit::rules {
namespace {

using namespace containers;

constexpr Threshold k_cpu_limit_too_tight_thresholds[] = {
    {"ratio", 4, "The least limit, as a multiple of the request"}};

std::vector<Advice> check_cpu_limit_too_tight(const Subject& subject) {
  const auto ratio = subject.threshold("ratio");
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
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
    .summary = "a CPU limit is close to its request",
    .harm =
        "A CPU limit is enforced every 100 ms, so a short burst is throttled even on an idle node. That shows as slow "
        "starts and tail latency while average use looks low. Equal whole cores are left alone, since that is how a "
        "container gets cores of its own. So is a limit that a LimitRange or the pod's own limit keeps from going high "
        "enough.",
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

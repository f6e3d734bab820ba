#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "rules/hygiene/table.hpp"

namespace podfit::rules {
namespace {

std::int64_t period(const Value& probe) { return std::max<std::int64_t>(probe["periodSeconds"].integer_or(10), 1); }

/// For how many seconds the check must fail before the kubelet acts.
std::int64_t patience(const Value& probe) { return period(probe) * probe["failureThreshold"].integer_or(3); }

std::vector<Advice> check_identical_probes(const Subject& subject) {
  std::vector<Advice> found;
  for (const auto& container : subject.containers) {
    const auto& liveness = container.admitted["livenessProbe"];
    const auto& readiness = container.admitted["readinessProbe"];
    const auto& written = container.written["livenessProbe"];
    const auto is_same = [&](const char* action) { return liveness[action] && liveness[action] == readiness[action]; };
    if (!written || !(is_same("httpGet") || is_same("grpc") || is_same("exec"))) continue;
    if (patience(liveness) > patience(readiness)) continue;
    if (liveness["timeoutSeconds"].integer_or(1) > readiness["timeoutSeconds"].integer_or(1)) continue;
    constexpr std::int64_t k_longest = 86'400;
    if (patience(readiness) > k_longest) continue;
    const auto failures = (3 * patience(readiness) + period(liveness) - 1) / period(liveness);
    found.push_back(
        {.message = fmt::format("container {} is killed after {}s of failing the check that makes it unready after {}s",
                                quote(container.name), patience(liveness), patience(readiness)),
         .labels = {{written.span()}, {container.written["readinessProbe"].span(), "the same check"}},
         .key = container.name,
         .cure = Cure{fmt::format("raise the liveness probe's failureThreshold to {}", failures),
                      fmt::format("a container that hangs is restarted only after {}s", failures * period(liveness)),
                      {{Edit::Kind::Set, container.path / Path{"livenessProbe", "failureThreshold"},
                        Value::integer(failures)}}}});
  }
  return found;
}

}  // namespace

const Rule k_identical_probes{
    .id = "identical-probes",
    .severity = Severity::Warning,
    .summary = "a liveness probe repeats the readiness probe",
    .harm =
        "When both probes make the same check with the same patience, a busy container is killed at the moment when "
        "it should only be given a rest. Its load moves to the other replicas, which then fail too. The rule is quiet"
        " when the liveness probe waits longer, and for a check of an open port, which load hardly affects.",
    .cure = "Give the liveness probe a cheaper check of its own, or a higher `failureThreshold`.",
    .example = R"(apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  containers:
    - name: app
      image: web:1.4
      readinessProbe:
        httpGet: {path: /health, port: 8080}
      livenessProbe:
        httpGet: {path: /health, port: 8080}
)",
    .check = check_identical_probes,
};

}  // namespace podfit::rules

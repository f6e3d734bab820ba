#include <fmt/core.h>

#include <algorithm>

#include "admission/pod_security_checks.hpp"
#include "analysis/guardrails/planner.hpp"
#include "base/shell.hpp"
#include "model/kinds.hpp"

namespace podfit::guardrails {
namespace {

constexpr std::string_view k_enforce = "pod-security.kubernetes.io/enforce";
constexpr std::string_view k_enforce_version = "pod-security.kubernetes.io/enforce-version";
constexpr int k_standards_minor = 34;

/// The strictest level that some pods pass, and what keeps them from the next.
struct Standing {
  SecurityLevel level = SecurityLevel::Restricted;
  std::string obstacle = {};

  void weigh(const Value& pod, const Value& owner) {
    while (level != SecurityLevel::Privileged) {
      const auto violations = security_violations(pod, level, k_standards_minor);
      if (violations.empty()) return;
      const bool was_restricted = level == SecurityLevel::Restricted;
      level = was_restricted ? SecurityLevel::Baseline : SecurityLevel::Privileged;
      obstacle = fmt::format("{} breaks {}: {}", name_of(owner).str(), was_restricted ? "restricted" : "baseline",
                             violations.front().reason);
    }
  }
};

/// Live pods count beside templates: they show what webhooks add, and what runs only now and then.
Standing standing_of(const std::string& name, const Home& home, const Cluster& cluster) {
  Standing standing;
  for (const auto& workload : home.workloads) {
    for (const auto& sample : workload.samples) standing.weigh(sample.admitted, workload.object);
  }
  for (const auto& pod : cluster.objects().list("Pod", name)) standing.weigh(pod, pod);
  return standing;
}

void plan_level(Planner& planner, const std::string& name, Home& home) {
  const auto subject = "Namespace " + name;
  const auto& labels = home.object["metadata"]["labels"];
  const auto present = labels[k_enforce].text();
  const auto standing = standing_of(name, home, planner.cluster);
  // Somebody chose `privileged` on purpose.
  if (labels[k_enforce] && (present != "baseline" || standing.level != SecurityLevel::Restricted))
    return planner.note_present(subject, fmt::format("it enforces {}", present));
  if (!planner.may_guard(name, subject, "Namespace")) return;
  if (standing.level == SecurityLevel::Privileged) return planner.leave_out(subject, standing.obstacle);
  if (auto unknown = home.unsampled(planner.cluster); !unknown.empty())
    return planner.leave_out(subject, std::move(unknown));

  const auto* level = standing.level == SecurityLevel::Restricted ? "restricted" : "baseline";
  auto command = fmt::format("kubectl label namespace {} {}={}", shell_word(name), k_enforce, level);
  auto labelled = (home.object ? home.object : new_object("v1", "Namespace", {}, name, Value::object()))
                      .with({"metadata", "labels", k_enforce}, Value::string(level));
  if (!labels[k_enforce_version]) {
    // A later release may add checks that these pods fail.
    const auto version = fmt::format("v1.{}", k_standards_minor);
    command += fmt::format(" {}={}", k_enforce_version, version);
    labelled = labelled.with({"metadata", "labels", k_enforce_version}, Value::string(version));
  }
  Trial trial{{labelled}};
  for (auto& workload : home.workloads) trial.admitted.push_back(&workload);
  if (!planner.passes(subject, trial)) return;
  planner.add_commands(
      {command + (present.empty() ? "" : " --overwrite")},
      fmt::format("Every pod in {} passes the Pod Security level {}.{} If the Namespace is in Git, put "
                  "the labels there.",
                  name, level, standing.obstacle.empty() ? "" : ' ' + standing.obstacle + '.'));
}

}  // namespace

/// These are commands, and no manifests: whatever applies a Namespace comes to own it, and deletes it with all that is
/// in it when the file goes.
void plan_pod_security(Planner& planner) {
  for (auto& [name, home] : planner.inventory.homes) {
    if (planner.is_wanted(name, home) && !home.is_empty()) plan_level(planner, name, home);
  }
}

}  // namespace podfit::guardrails
